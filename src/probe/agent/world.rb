# frozen_string_literal: true

module WhenwithAgent
  # The clock, the time zone and chance. The second variant differs in what a spec does not set,
  # to show what depends on that.
  module World
    # The files of other libraries that write ids into their lines.
    LOGGING = %r{(logger|logging|formatters?)(/\w+)?\.rb\z}.freeze
    ZONES = %w[AAA0 BBB-9:30].freeze
    SEED = 1
    FIRST_DRAW = Random.new(SEED).rand
    PROGRAMS = %w[rspec bin/specs].freeze

    # `warn` prints nothing under `-W0`, so a spec that expects a warning must turn them on.
    module Warnings
      def warn(*, **)
        Guards.note('warn')
        super
      end
    end

    # RSpec runs on a terminal for a person and in a pipe for CI, so a spec whose code asks must say which it is.
    module Terminals
      %i[tty? isatty].each do |name|
        define_method(name) do
          stream = [$stdin, $stdout, $stderr].index { |io| io.equal?(self) }
          stream ||= fileno if IO === self && !closed?
          Guards.note("$#{%w[stdin stdout stderr][stream]}.#{name}") if stream&.between?(0, 2)
          super()
        end
      end
    end

    # An object's default text holds its address, so which of two sorts first is chance. Here the worlds disagree on it.
    module Addresses
      %i[to_s inspect].each do |name|
        define_method(name) do
          return super() unless Guards.armed?

          super().sub(/(?<=:)0x\h+(?=[> ])/) { Kernel.format('0x%016x', World.address(self)) }
        end
      end
    end

    # An object's id grows with all that the process has done, so not even its length is to be pinned.
    module Identities
      %i[object_id __id__].each do |name|
        define_method(name) { super() + (World.other_ids? ? 10**12 : 0) }
      end
    end

    # Nor is that of the process. The other one is too high to be any process's, should the code send it a signal.
    module ProcessId
      OFFSET = 10**9

      %i[pid ppid].each { |name| define_method(name) { super() + (World.other_ids? ? OFFSET : 0) } }
    end

    # What the project times takes no time, as it would otherwise be chance which of two things took longer.
    # A spec stubs this clock only where it gives a float.
    module Stopwatch
      TICKS = { second: 1, millisecond: 10**3, microsecond: 10**6, nanosecond: 10**9 }.freeze

      def clock_gettime(clock, unit = :float_second)
        return super + (Machine.drift * TICKS[unit]) if TICKS.key?(unit)
        return super unless unit.to_s.start_with?('float') && World.timed_by_project?

        Guards.note('stopwatch')
        100.0
      end
    end

    class << self
      def install(project)
        @project = project
        Object.include(Identities)
        Process.singleton_class.prepend(ProcessId)
        hide_arguments
        Warning.singleton_class.prepend(Warnings)
        [IO, StringIO].each { |kind| kind.prepend(Terminals) }
        stop_clocks
        Random.singleton_class.prepend(entropy(:urandom))
        SecureRandom.singleton_class.prepend(entropy(:gen_random)) if defined?(SecureRandom)
      end

      def enter(variant)
        move(variant) unless @variant == variant
        @variant = variant
        @entropy = @addresses = nil
        srand(seeded? ? SEED : SEED + variant)
      end

      def leave
        Guards.note('seed') if seeded? && !Random.rand.eql?(FIRST_DRAW)
      end

      # Says whether the process had been given another name.
      def undo_title?
        return false if @variant.nil? || $PROGRAM_NAME == PROGRAMS[@variant]

        move(@variant)
        true
      end

      def now
        Time.local(2024, 5, 15, 12)
      end

      def address(object)
        position = (@addresses ||= {}.compare_by_identity)[object] ||= @addresses.size + 1
        (1 << 46) + (@variant.zero? ? position : -position)
      end

      def second?
        @variant == 1
      end

      def other_ids?
        path = caller_locations(2, 1).first&.path if second? && Guards.armed?
        path && (@project.own?(path) || LOGGING.match?(path.b))
      end

      def own_pid?(value)
        Integer === value && [Process.pid, FirstProcess::PID].include?(value % ProcessId::OFFSET)
      end

      def timed_by_project?
        Guards.armed? && !IN_RAILS && @project.own?(caller_locations(2, 1).first&.path)
      end

      def bytes(count)
        (@entropy ||= Random.new(@variant + 7)).bytes(count)
      end

      private

      # Factories draw lots too, and what they make up is not to be pinned.
      def seeded?
        !IN_RAILS && !defined?(::Faker)
      end

      def move(variant)
        ENV['TZ'] = ZONES[variant]
        $PROGRAM_NAME = PROGRAMS[variant]
      end

      # With no `ARGV`, each use of it shows. Under RSpec it holds whatever the user typed.
      def hide_arguments
        Object.send(:remove_const, :ARGV)
        Module.prepend(Module.new do
          define_method(:const_missing) { |name| name == :ARGV ? [].tap { Guards.note('argv') } : super(name) }
        end)
      end

      def stop_clocks
        Process.singleton_class.prepend(Stopwatch)
        Time.singleton_class.prepend(clock(:now, 'now') { |time| time })
        Date.singleton_class.prepend(clock(:today, 'today', &:to_date)) if defined?(Date.today)
        DateTime.singleton_class.prepend(date_times) if defined?(DateTime.now)
      end

      # It does not ask `Time`, so it needs a stub of its own, except under Rails' `travel_to`.
      def date_times
        return clock(:now, 'now', &:to_datetime) if defined?(::Rails.application)

        clock(:now, 'date time') { |time| DateTime.new(time.year, time.month, time.day, time.hour) }
      end

      def clock(name, note, &convert)
        Module.new do
          define_method(name) do |*arguments, **options|
            next super(*arguments, **options) unless Guards.armed?

            Guards.note(note)
            convert.call(World.now)
          end
        end
      end

      def entropy(name)
        Module.new { define_method(name) { |count| Guards.armed? ? World.bytes(count) : super(count) } }
      end
    end
  end
end
