# frozen_string_literal: true

module WhenwithAgent
  # Runs the search's programs, one after another, each from the same state.
  class Runner
    MOST_GROWTH = 96 << 20
    MOST_GROWTH_IN_RAILS = 320 << 20
    MOST_KNOWN = 96
    # A program of late, which mutants may run again: what its objects showed in each world, and how it went.
    Known = Struct.new(:program, :before, :baseline, :steps, :leaks) do
      def note(reply)
        self.steps = reply[:steps]
        self.leaks = reply[:leaks].any?
        baseline&.forget if leaks
      end
    end

    # Runs the block under the guards, for what it leaves behind, however it ends.
    def self.attempt(&block)
      Guards.arm
      $__w.start(5_000_000)
      catch(:whenwith_stop, &block)
    rescue Exception
      nil
    ensure
      Guards.disarm
      $__w.start(Float::INFINITY)
    end

    def initialize(project, settings)
      install_hooks(project, settings)
      @known = {}
      @gates = settings[:gates] unless settings[:rails]
      @most_growth = settings[:rails] ? MOST_GROWTH_IN_RAILS : MOST_GROWTH
      constructors = settings[:constructors].to_h { |id| [id, true] }
      @tools = Run::Tools.new(Readers.new(project, settings[:pure]), Errors.new(project),
                              Globals.new(project, **settings[:state]), Parts.new(project), constructors, project)
      Refusals.install(@tools.errors)
      @tools.errors.reraises.install
    end

    # Gives the block what the project's modules hold. The first program is not to blame for what their readers change.
    def looking
      yield(@tools.globals.slots).tap { @tools.globals.restore }
    end

    def run(mode, mutant, variant, source)
      known = recall(@tools.source = source)
      tidy unless mode == 'scan' || mutant >= 0
      prepare(known, variant) if mode == 'observe'
      # A mutant is taken to leak only if the code itself does.
      tidies = mode != 'scan' && (mutant.negative? || known.leaks != false)
      @untidy = !tidies
      Run.new(@tools, mode, mutant, variant, tidies: tidies).call(known.program).tap do |reply|
        known.note(reply) if mode == 'observe' && mutant.negative?
      end
    end

    # An invented size may ask for gigabytes.
    def limit_growth
      used = File.read('/proc/self/status')[/VmData:\s*(\d+)/, 1].to_i * 1024
      Process.setrlimit(:DATA, used + @most_growth) if used.positive?
    rescue SystemCallError
      nil
    end

    # Loads a library for all later sessions.
    def preload(feature)
      Runner.attempt { Guards.tolerating { require feature } }
      LateLibraries.take
      Guards.install(@tools.project)
      @tools.globals.snapshot
    end

    def tidy
      @tools.globals.tap(&:doubt_memos).restore if @untidy
      @untidy = false
    end

    private

    def install_hooks(project, settings)
      Object.include(World::Addresses)
      Proc.prepend(World::Addresses)
      Module.prepend(Guards::Definitions)
      AbsentFiles.install
      return if settings[:rails]

      Errors::Accidents.install
      LateLibraries.install(project)
    end

    # What the objects show before the call is read in a run of its own, as reading may change them.
    def prepare(known, variant)
      @tools.before = known.before.fetch(variant) do
        @tools.before = nil
        Run.new(@tools, 'before', -1, variant).call(known.program)
        known.before[variant] = @tools.before
      end
      @tools.usual_steps = known.steps if known.steps
      @tools.baseline = (known.baseline if variant.zero?)
    end

    def recall(source)
      @known.fetch(source) do
        @known.shift if @known.size >= MOST_KNOWN
        @known[source] = Known.new(SCOPE.eval("# frozen_string_literal: true\n#{source}"), {},
                                   @gates && Baseline.new(@gates))
      end
    end
  end
end
