# frozen_string_literal: true

require_relative 'callers'
require_relative 'file_checkpoints'
require_relative 'later_checkpoints'

module WhenwithAgent
  # The methods through which Ruby reaches the outside, each wrapped to ask the guards first.
  class Checkpoints
    include Callers
    include FileCheckpoints
    include LaterCheckpoints

    ALWAYS = {
      'Kernel' => %i[system spawn exec ` fork exit! sleep at_exit trap gets readline readlines select syscall],
      'Process' => %i[kill spawn fork exec exit! daemon wait waitpid detach setsid setrlimit setproctitle
                      uid= euid= gid= egid= groups= initgroups],
      'Process::UID' => %i[change_privilege eid= grant_privilege], 'Process::Sys' => %i[setuid seteuid setgid setegid],
      'Process::GID' => %i[change_privilege eid= grant_privilege],
      'Signal' => %i[trap], 'IO' => %i[popen select], 'Dir' => %i[chroot],
      'Open3' => %i[capture2 capture2e capture3 popen2 popen2e popen3 pipeline],
      'Net::HTTP' => %i[start get get_response post post_form], 'Net::SMTP' => %i[start],
      'TCPSocket' => %i[new open], 'TCPServer' => %i[new open], 'UDPSocket' => %i[new open],
      'UNIXSocket' => %i[new open], 'UNIXServer' => %i[new open],
      'Socket' => %i[new tcp unix getaddrinfo gethostbyname ip_address_list getifaddrs],
      'Addrinfo' => %i[getaddrinfo tcp udp ip], 'IPSocket' => %i[getaddress], 'Readline' => %i[readline],
      'Resolv' => %i[getaddress getaddresses getname getnames],
      # These act on the whole heap, or slow down every example that follows.
      'ObjectSpace' => %i[dump_all trace_object_allocations_start], 'GC' => %i[stress= compact]
    }.freeze
    # RSpec's own report goes through these.
    STREAMS = %w[STDIN STDOUT STDERR].to_h { |name| [name, %i[reopen close close_read close_write]] }.freeze
    # A walk of the heap runs none of the project's code, and takes longer than this many of its steps.
    HEAP_WALK_STEPS = 10_000
    HEAP_WALKS = { 'GC' => %i[start], 'ObjectSpace' => %i[garbage_collect each_object] }.freeze
    NAPS = [['self', :sleep, [0]], ['self', :sleep, [0.0]]].freeze
    CONNECTING = { 'Net::HTTP' => :start, 'Net::SMTP' => :start }.freeze
    HOST = { 'Socket' => %i[gethostname], 'Dir' => %i[home],
             'Etc' => %i[getlogin getpwuid getpwnam getgrgid getgrnam uname nprocessors] }.freeze

    def initialize(project)
      @project = project
      @files = FileAccess.new(project)
      @installed = {}
    end

    # Each call wraps what has been loaded since the last.
    def install
      guard_all(ALWAYS) { |owner, name, all| NAPS.include?([owner, name, all]) ? nap : Guards.block(owner, name) }
      guard_all(HEAP_WALKS) { |_, name| walk_heap(name) if from_project? }
      guard_threads
      guard_finalizers
      guard_event_loop
      guard_surroundings
      CONNECTING.each { |owner, name| forbid(owner, name, false) if Reflect.loaded(owner) }
      guard_files
      guard_waiting
    end

    def forbid(owner, name, on_class)
      holder = Object.const_get(owner).then { |mod| on_class ? mod.singleton_class : mod }
      return if @installed[[holder, name]] || !holder.method_defined?(name)

      @installed[[holder, name]] = true
      holder.prepend(wrappers(owner, [name], proc { Guards.block(owner, on_class ? name : "##{name}") }))
    rescue NameError
      nil
    end

    private

    # Which objects there are, and in what order, depends on all else that the process has loaded.
    def walk_heap(name)
      $__w.charge(HEAP_WALK_STEPS)
      Guards.note('host') if name == :each_object
    end

    # A `sleep` of no time does no harm, and is the one way through it where no stub can be.
    def nap
      Guards.note('nap')
    end

    # A file has these from a library that the guards need, and may lack them under `rspec`.
    def guard_waiting
      return if @installed[File]

      @installed[File] = true
      names = %i[ready? nread wait wait_readable wait_writable].select { |name| File.method_defined?(name) }
      File.prepend(wrappers('File', names, proc { Guards.note('host') if from_project? }))
    end

    def guard_surroundings
      guard_all(STREAMS) { |owner, name, _| Guards.block(owner, name) unless from_rspec? }
      guard_all('IO' => %i[console]) { |*call, _| Guards.block(*call) if from_project? } if IO.respond_to?(:console)
      guard_all(HOST) { |owner, name, _| from_project? ? Guards.block(owner, name) : Guards.note('host') }
      guard_all('ENV' => %i[[] fetch key? include? to_h to_hash values_at]) do |_, _, arguments|
        KeptVariables.read(arguments.first(1)) if from_project?
      end
      guard_all('ENV' => %i[[]= store delete update merge! replace clear]) do |_, _, (variable)|
        Guards.change_environment unless variable == 'HOME' && from_spec?
      end
    end

    def guard_all(table, &check)
      table.each do |owner, names|
        next if @installed[[owner, names]] || !Reflect.loaded(owner)

        @installed[[owner, names]] = true
        target = Object.const_get(owner)
        target.singleton_class.prepend(wrappers(owner, names.select { |name| target.respond_to?(name) }, check))
        Object.include(wrappers('self', names, check).tap { |mod| mod.send(:private, *names) }) if owner == 'Kernel'
      end
    end

    def wrappers(owner, names, check)
      names.each_with_object(Module.new) do |name, mod|
        mod.define_method(name) do |*arguments, &block|
          check.call(owner, name, arguments) if Guards.armed?
          super(*arguments, &block)
        end
        mod.send(:ruby2_keywords, name)
      end
    end
  end
end
