# frozen_string_literal: true

module WhenwithAgent
  # Runs the search's programs, one after another, each from the same state.
  class Runner
    MOST_GROWTH = 96 << 20
    MOST_GROWTH_IN_RAILS = 320 << 20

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
      Object.include(World::Addresses)
      Module.prepend(Guards::Definitions)
      AbsentFiles.install
      Errors::Accidents.install unless settings[:rails]
      @most_growth = settings[:rails] ? MOST_GROWTH_IN_RAILS : MOST_GROWTH
      constructors = settings[:constructors].to_h { |id| [id, true] }
      @tools = Run::Tools.new(Readers.new(project, settings[:pure]), Errors.new(project),
                              Globals.new(project, **settings[:state]), Parts.new(project), constructors, project)
    end

    def run(mode, mutant, variant, source)
      program = compiled(source)
      tidy unless mode == 'scan' || mutant >= 0
      prepare(program, variant) if mode == 'observe' && @prepared != [program, variant]
      # A mutant is taken to leak only if the code itself does.
      tidies = mode != 'scan' && (mutant.negative? || @leaks)
      @untidy = !tidies
      Run.new(@tools, mode, mutant, variant, tidies: tidies).call(program).tap do |reply|
        @leaks = reply[:leaks].any? if mode == 'observe' && mutant.negative?
      end
    end

    # An invented size may ask for gigabytes.
    def limit_growth
      used = File.read('/proc/self/status')[/VmData:\s*(\d+)/, 1].to_i * 1024
      Process.setrlimit(:DATA, used + @most_growth) if used.positive?
    rescue SystemCallError
      nil
    end

    def tidy
      @tools.globals.restore if @untidy
      @untidy = false
    end

    private

    # What the objects show before the call is read in a run of its own, as reading may change them.
    def prepare(program, variant)
      @prepared = [program, variant]
      @tools.before = nil
      Run.new(@tools, 'before', -1, variant).call(program)
    end

    def compiled(source)
      @program = SCOPE.eval("# frozen_string_literal: true\n#{source}") unless source == @tools.source
      @tools.source = source
      @program
    end
  end
end
