# frozen_string_literal: true

module WhenwithAgent
  # Stops and records each effect that a spec could not have without the sandbox.
  # The kernel is the boundary; these guards exist because the kernel refuses in silence.
  module Guards
    # Not a StandardError, so that little code rescues it. The record stands even if some does.
    class Blocked < Exception; end

    MAX_PATHS = 4
    OF_MACHINE = %w[env home host].freeze

    class << self
      attr_reader :effects, :notes

      def install(project)
        Dir::Tmpname.singleton_class.prepend(Temporary)
        Dir.singleton_class.prepend(Scratch)
        (@checkpoints ||= Checkpoints.new(project)).install
      end

      # Blocks the methods that a rule says are never really called.
      def forbid(methods)
        methods.each { |method| @checkpoints.forbid(*method) }
      end

      def arm
        @effects, @notes, @paths, @looks, @fresh = Array.new(5) { [] }
        @owned ||= []
        @kept = nil
        @armed = true
      end

      def disarm
        Input.check
        @armed = false
        @fresh.each { |path| Folder.remove(path) }
      end

      def unarmed
        before = @armed
        @armed = false
        yield
      ensure
        @armed = before
      end

      def records
        Input.check
        { effects: @effects, notes: @notes, paths: @paths, looks: @looks }
      end

      def armed?
        @armed
      end

      def note(what)
        @notes |= [what] if @armed
      end

      def note_path(use, path)
        @paths |= [[use, path]] if @paths.size < MAX_PATHS
      end

      # At an absolute path, which another machine may have and need not have.
      def note_look(*look)
        @looks |= [look] if @looks.size < MAX_PATHS
      end

      # A path that `Dir.mktmpdir` or `Tempfile` has just chosen, which no one else can be using.
      def own(path)
        [@owned, @fresh].each { |paths| paths << path } if @armed
      end

      # The same for one that outlives the program.
      def keep(path)
        @kept = path
      end

      # While a file loads, it may do what any library does then.
      def tolerating
        @tolerated = %i[at_exit trap define_finalizer for_fd gethostname home getlogin getpwuid getpwnam getgrgid
                        getgrnam uname nprocessors console]
        yield
      ensure
        @tolerated = nil
      end

      # Gives nil if the block tries an effect or is the first to read the machine, and keeps no record of that.
      def aside
        before = [@effects, @looks, @paths, @notes]
        yield.then { |result| result if before.first(2) == [@effects, @looks] && readings_since(before.last).empty? }
      rescue Blocked
        nil
      ensure
        @effects, @looks, @paths = before
        @notes -= readings_since(before.last) unless @notes.equal?(before.last)
      end

      def block(owner, name)
        return if @tolerated&.include?(name)

        record(owner, name)
        stop
      end

      def record(owner, name)
        @effects |= [[owner, name]]
      end

      def change_environment
        note('env')
        stop unless @tolerated
      end

      def owned?(path)
        is_in = ->(owned) { owned && (path == owned || path&.start_with?("#{owned}/")) }
        path == File::NULL || is_in.call(@kept) || @owned.reverse_each.any?(&is_in)
      end

      private

      def readings_since(notes)
        @notes.equal?(notes) ? [] : (@notes - notes) & OF_MACHINE
      end

      def stop
        raise Blocked, 'whenwith blocked an effect'
      end
    end

    # Tells the guards which temporary paths are fresh. That such a name holds the date is no reading of the clock.
    module Temporary
      def create(*arguments)
        notes = Guards.notes.dup
        super(*arguments) do |path, *rest|
          Guards.notes.replace(notes) if Guards.armed?
          Guards.own(path)
          yield path, *rest
        end
      end
      ruby2_keywords :create
    end

    # With `ENV` stubbed, Ruby would choose a folder that a spec may use and the sandbox may not.
    module Scratch
      FOLDER = Dir.tmpdir

      def tmpdir
        ENV['TMPDIR'] ? super : FOLDER
      end
    end

    # Code that no other thread is there to wake would wait for ever. So would a thread's block that is run at once.
    module Waiting
      def self.alone?
        Thread.list.all? { |thread| thread == Thread.current || thread.name == 'Timeout' }
      end

      def wait(_mutex, timeout = nil)
        Guards.block('kernel', :wait) if Guards.armed? && (STAGE.stubs?(Thread) || (timeout.nil? && Waiting.alone?))
        super
      end
    end

    # The same for a queue with nothing in it.
    module Taking
      %i[pop shift deq].each do |name|
        define_method(name) do |*arguments|
          would_wait = arguments.empty? && empty? && !closed?
          Guards.block('kernel', name) if would_wait && Guards.armed? && STAGE.stubs?(Thread)
          super(*arguments)
        end
        ruby2_keywords name
      end
    end

    # A change to a class outlives the example that made it.
    module Definitions
      MIXING = %i[append_features prepend_features extend_object].freeze

      (%i[method_added singleton_method_added const_set remove_const] + MIXING).each do |name|
        define_method(name) do |*arguments|
          replaced = arguments.first if name == :method_added && !singleton_class.method_defined?(arguments.first)
          memo = name == :const_set ? :const_missing : replaced
          Definitions.note(MIXING.include?(name) ? arguments.first : self, memo)
          super(*arguments)
        end
        __send__(:private, name) unless name == :const_set
      end

      def self.note(target, memo = nil)
        named = Guards.armed? && Module === target && Reflect.of_module(target, :name)
        return if !named || Stage.stubbing || ScratchDatabase.passing?(named)

        Guards.note('defines') unless running?(memo) || loading?
      end

      # A method that replaces itself, or a constant that is made when it is first missed, is there for every example.
      # A macro may have the name of the method that it defines, and is no such method.
      def self.running?(name)
        name && !IN_RAILS && caller_locations.any? { |at| at.base_label == name.to_s }
      end

      # An extension in C has no frame of its own, so there it is `require` that defines.
      def self.loading?
        frames = caller_locations.reject { |at| at.path.start_with?(__dir__) }
        frames.any? { |at| at.label.match?(/\A<(top|class|module)/) } || frames.first&.base_label == 'require'
      end
    end
  end
end
