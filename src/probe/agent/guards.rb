# frozen_string_literal: true

module WhenwithAgent
  # Stops and records each effect that a spec could not have without the sandbox.
  # The kernel is the boundary; these guards exist because the kernel refuses in silence.
  module Guards
    # Not a StandardError, so that little code rescues it. The record stands even if some does.
    class Blocked < Exception; end

    ALWAYS = {
      'Kernel' => %i[system spawn exec ` fork exit! sleep at_exit trap gets readline readlines select syscall],
      'Process' => %i[kill spawn fork exec exit! daemon wait waitpid detach setsid setrlimit setproctitle],
      'Signal' => %i[trap], 'IO' => %i[popen select], 'Dir' => %i[chdir chroot],
      'Open3' => %i[capture2 capture2e capture3 popen2 popen2e popen3 pipeline],
      'Net::HTTP' => %i[start get get_response post post_form], 'Net::SMTP' => %i[start],
      'TCPSocket' => %i[new open], 'TCPServer' => %i[new open], 'UDPSocket' => %i[new open],
      'UNIXSocket' => %i[new open], 'UNIXServer' => %i[new open],
      'Socket' => %i[new tcp unix getaddrinfo gethostbyname ip_address_list], 'Addrinfo' => %i[getaddrinfo tcp udp ip]
    }.freeze
    WRITES_FIRST = {
      'File' => %i[write binwrite truncate mkfifo], 'IO' => %i[write binwrite], 'Dir' => %i[mkdir rmdir unlink delete]
    }.freeze
    WRITES_ALL = {
      'File' => %i[delete unlink rename symlink link chmod chown lchmod lchown utime lutime],
      'FileUtils' => %i[rm rm_f rm_r rm_rf remove remove_entry remove_entry_secure remove_dir remove_file rmdir mkdir
                        mkdir_p makedirs mkpath touch cp cp_r copy mv move ln ln_s ln_sf install chmod chmod_R chown]
    }.freeze
    READS = { 'File' => %i[read binread readlines foreach], 'IO' => %i[read binread readlines foreach] }.freeze
    LISTS = %i[entries children each_child foreach glob [] open].freeze
    HOST = { 'Socket' => %i[gethostname], 'Dir' => %i[home], 'Etc' => %i[getlogin getpwuid uname nprocessors] }.freeze
    SECRET_FILE = %r{(\A|/)\.env|credentials|secrets?\b|\.(pem|key|p12)\z|database\.yml}.freeze

    class << self
      attr_reader :effects, :notes

      def install(project)
        @project = project
        @installed ||= {}
        guard_all(ALWAYS) { |owner, name, _| block(owner, name) }
        guard_all(WRITES_FIRST) { |owner, name, arguments| write(owner, name, arguments.first(1)) }
        guard_all(WRITES_ALL) { |owner, name, arguments| write(owner, name, arguments) }
        guard_all(READS) { |owner, name, arguments| read(owner, name, arguments.first) }
        guard_all('File' => %i[open new], 'IO' => %i[sysopen], 'Kernel' => %i[open]) { |*call| opening(*call) }
        guard_all('Dir' => LISTS) { |_, _, arguments| note('host') unless owned?(arguments.first) || bundled?(arguments.first) }
        guard_all('Thread' => %i[new start fork]) { |owner, name, _| block(owner, name) if from_project? }
        guard_all(HOST) { note('host') }
        guard_all('ENV' => %i[[] fetch key? include? to_h to_hash values_at]) { note('env') if from_project? }
        guard_all('ENV' => %i[[]= store delete update merge! replace clear]) { note('env') && (@tolerated || stop) }
      end

      def arm
        @effects = []
        @notes = []
        @owned ||= []
        @fresh = []
        @armed = true
      end

      def disarm
        @armed = false
        @fresh.each { |path| FileUtils.rm_rf(path) }
      end

      def armed?
        @armed
      end

      def note(what)
        @notes |= [what] if @armed
      end

      # A path that `Dir.mktmpdir` or `Tempfile` has just chosen, which no one else can be using.
      def own(path)
        [@owned, @fresh].each { |paths| paths << path } if @armed
      end

      # While a file loads, it may do what any library does then.
      def tolerating
        @tolerated = %i[at_exit trap]
        yield
      ensure
        @tolerated = nil
      end

      def block(owner, name)
        return if @tolerated&.include?(name)

        @effects |= [[owner, name]]
        stop
      end

      private

      def stop
        raise Blocked, 'whenwith blocked an effect'
      end

      def guard_all(table, &check)
        table.each do |owner, names|
          next if @installed[[owner, names]] || !loaded?(owner)

          @installed[[owner, names]] = true
          target = Object.const_get(owner)
          target.singleton_class.prepend(wrappers(owner, names.select { |name| target.respond_to?(name) }, check))
          Object.include(wrappers('self', names, check).tap { |mod| mod.send(:private, *names) }) if owner == 'Kernel'
        end
      end

      def loaded?(name)
        name.split('::').reduce(Object) do |scope, part|
          return false if scope.autoload?(part) || !scope.const_defined?(part, false)

          scope.const_get(part, false)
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

      def from_project?
        @project.own?(caller_locations(1, 8).find { |place| !place.path.start_with?(__dir__) }&.path)
      end

      def path_of(argument)
        File.expand_path(argument) if String === argument || (Kernel === argument && argument.respond_to?(:to_path))
      end

      def owned?(argument)
        path = path_of(argument)
        path == File::NULL || @owned.reverse_each.any? { |owned| path == owned || path&.start_with?("#{owned}/") }
      end

      def bundled?(argument)
        path = path_of(argument).to_s
        [*$LOAD_PATH, *Gem.path, '/usr/share/zoneinfo'].any? { |folder| path.start_with?("#{folder}/") }
      end

      def write(owner, name, arguments)
        block(owner, name) unless arguments.flatten.select { |argument| path_of(argument) }.all? { |path| owned?(path) }
      end

      def read(owner, name, argument)
        block(owner, name) if String === argument && argument.start_with?('|')
        path = path_of(argument)
        return if path.nil? || owned?(path) || !File.exist?(path)

        note('host') if SECRET_FILE.match?(path) || !(path.start_with?("#{@project.root}/") || bundled?(path))
      end

      def opening(owner, name, arguments)
        path, mode = arguments
        block('kernel', name) if Integer === path
        mode = mode[:mode] if Hash === mode
        writes = Integer === mode ? mode.anybits?(File::WRONLY | File::RDWR | File::CREAT) : mode.to_s.match?(/\A[^:]*[wa+]/)
        writes ? write(owner, name, [path]) : read(owner, name, path)
      end
    end

    # Tells the guards which temporary paths are fresh.
    module Temporary
      def create(*arguments)
        super(*arguments) { |path, *rest| Guards.own(path).then { yield path, *rest } }
      end
      ruby2_keywords :create
    end

    # Standard input, which under a terminal would wait for ever.
    class Input < StringIO
      %i[gets read readline readlines getc readchar each_line].each do |name|
        define_method(name) { |*| Guards.armed? ? Guards.block('$stdin', name) : nil }
      end
    end

    # A change to a class outlives the example that made it.
    module Definitions
      %i[method_added singleton_method_added const_set remove_const append_features prepend_features].each do |name|
        define_method(name) do |*arguments|
          target = name.end_with?('features') ? arguments.first : self
          named = Guards.armed? && Module === target && Reflect.of_module(target, :name)
          Guards.note('defines') if named && !Stage.stubbing && caller_locations.none? { |place| place.label.match?(/\A<(top|class|module)/) && !place.path.start_with?(__dir__) }
          super(*arguments)
        end
        private name unless name == :const_set
      end
    end
  end
end
