# frozen_string_literal: true

module WhenwithAgent
  # Runs spec files under real RSpec, and tells how each example ended.
  class Suite
    STEPS = 20_000_000
    # A spec may take this many times as long to load as an example may to run.
    LOADING_TIMES = 5

    # RSpec prints a helper's error and goes on; here it must be raised.
    # A project with no helper gets one with its first spec, and until then `.rspec` and specs may ask for it.
    def self.strict_configuration
      $LOADED_FEATURES << 'spec_helper.rb' if Dir.glob('*/spec_helper.rb').empty?
      RSpec.configuration.tap do |configuration|
        configuration.define_singleton_method(:load_file_handling_errors) { |verb, file| __send__(verb, file) }
      end
    end

    def self.evaluate(text, path)
      RubyVM::InstructionSequence.compile(text, path, path).eval
    end

    # Each spec is a path and its text, which need not be on disk yet. So is each support file.
    def initialize(specs, options)
      @specs = specs
      @order, @mutant, @only, @support = options.values_at(:order, :mutant, :only, :support)
      @deadline = Deadline.new(options[:seconds]) if options[:seconds]
      @examples = []
    end

    def call
      Support.offer(@support)
      broken = @specs.filter_map { |path, text| load_spec(path, text) }
      narrow unless @only.empty?
      $__m = @mutant
      run_examples
      # Memory that was spoilt through one of these often shows only once it is freed.
      GC.start if @deadline && (defined?(::FFI) || defined?(::Fiddle))
      { examples: @examples, broken: broken, declared: RSpec.world.example_count }
    rescue StandardError => e
      { broken: [[@specs.first.first, 1, "RSpec itself fails, with #{e.message.lines.first&.strip} (#{e.class})"]] }
    end

    def example_started(_)
      $__w.start(STEPS)
      @deadline&.start
      Keys.enter(@order) if @deadline
      Guards.arm
    end

    def example_finished(notification)
      Guards.disarm
      @deadline&.lift
      example = notification.example
      fault = fault_of(example)
      RSpec.world.wants_to_quit = true if fault && @mutant >= 0
      @examples << { path: example.metadata[:rerun_file_path], lines: lines_of(example), text: example.full_description,
                     fault: fault, effects: Guards.effects, hits: Wire.keys($__w.hits.keys), id: example.id,
                     pending: example.execution_result.status == :pending, misread: Misreadings.take }
    end

    private

    def load_spec(path, text)
      full = File.expand_path(path)
      RSpec.configuration.loaded_spec_files << full
      loading { Suite.evaluate(text, full) }
    rescue Exception => e
      line = e.backtrace_locations&.find { |frame| frame.path == full }&.lineno || e.message[/\.rb:(\d+)/, 1].to_i
      [path, line, e.message.lines.first.to_s.strip]
    end

    def loading
      @deadline&.start(LOADING_TIMES)
      raise 'it does not finish loading' if catch(:whenwith_stop) { yield && nil }
    ensure
      @deadline&.lift
    end

    def narrow
      RSpec.world.all_example_groups.each { |group| group.examples.select! { |example| @only.include?(example.id) } }
    end

    def run_examples
      configuration = RSpec.configuration
      arrange(configuration)
      RSpec::Core::Example.prepend(Contained)
      Misreadings.install if @deadline
      RSpec::Core::ExampleGroup.include(Exiting)
      reporter = RSpec::Core::Reporter.new(configuration)
      reporter.register_listener(self, :example_started, :example_finished)
      RSpec.world.announce_filters
      configuration.with_suite_hooks { RSpec.world.ordered_example_groups.each { |group| group.run(reporter) } }
    end

    # Backwards, each example runs before those that it followed.
    # Warnings are off there, `ARGV` is not empty, coverage is measured, and the zone is the one that CI has.
    def arrange(configuration)
      return configuration.force(order: @order) unless @order == 'reverse'

      configuration.force(order: 'defined')
      configuration.ordering_registry.register(:global, RSpec::Core::Ordering::Custom.new(:reverse.to_proc))
      ENV['TZ'] = 'UTC'
      $VERBOSE = nil
      ARGV.replace(%w[--order rand spec])
      start_coverage
    end

    def start_coverage
      require 'coverage'
      Coverage.start unless Coverage.running?
    end

    def fault_of(example)
      example.exception&.then { |error| "#{error.class}: #{error.message.strip[0, 600]}" }
    end

    def lines_of(example)
      [example, *example.example_group.parent_groups].map { |each| each.metadata[:line_number] }
    end

    # Stops code that has computed for too long. The kernel counts, so a busy machine makes no difference.
    class Deadline
      def initialize(seconds)
        @seconds = seconds
        @most = Process.getrlimit(:CPU).last
        trap('XCPU') { throw :whenwith_stop, 'time' if @running }
      end

      def start(times = 1)
        @running = true
        used = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID).ceil
        Process.setrlimit(:CPU, [used + (@seconds * times), @most].min, @most)
      end

      def lift
        @running = false
      end
    end

    # The one command that an example may run itself.
    module Exiting
      private

      def system(*arguments)
        Guards.unarmed { LastStatus.after(arguments) }.then { |result| result.nil? ? super : result }
      end
    end

    # Turns `exit` and an endless loop into a failure of the one example.
    module Contained
      private

      def with_around_and_singleton_context_hooks(*)
        stopped = catch(:whenwith_stop) { super && nil }
        set_exception(RuntimeError.new('the example does not end')) if stopped
      rescue SystemExit, NoMemoryError, SignalException => e
        set_exception(e)
      end
    end
  end
end
