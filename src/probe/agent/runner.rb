# frozen_string_literal: true

module WhenwithAgent
  # Runs the search's programs, one after another, each from the same state.
  class Runner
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
      Module.prepend(Guards::Definitions)
      constructors = settings[:constructors].to_h { |id| [id, true] }
      @tools = Run::Tools.new(Readers.new(project, settings[:pure]), Errors.new(project),
                              Globals.new(project, **settings[:state]), constructors)
    end

    # What the objects show before the call is read in a run of its own, as reading may change them.
    def run(mode, mutant, variant, source)
      program = compiled(source)
      tidy unless mode == 'scan'
      @untidy = mode == 'scan'
      if mode == 'observe' && @prepared != [program, variant]
        @prepared = [program, variant]
        @tools.before = nil
        Run.new(@tools, 'before', -1, variant).call(program)
      end
      Run.new(@tools, mode, mutant, variant).call(program)
    end

    def tidy
      @tools.globals.restore if @untidy
      @untidy = false
    end

    private

    def compiled(source)
      @program = SCOPE.eval("# frozen_string_literal: true\n#{source}") unless source == @source
      @source = source
      @program
    end
  end
end
