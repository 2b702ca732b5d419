# frozen_string_literal: true

module WhenwithAgent
  # The state that belongs to no module, and that no spec puts back: global variables, the load path, the umask
  # and whether garbage is collected.
  class ProcessState
    # Ruby's own, which code may set under other names.
    SWITCHES = %w[$VERBOSE $DEBUG Encoding.default_external Encoding.default_internal GC.stress].freeze

    # `names` has the variables that the project's source writes.
    def initialize(names)
      @variables = (names.grep(/\A\$/) | SWITCHES) - %w[$stdout $stderr $stdin]
      @read_variables = TOPLEVEL_BINDING.eval("proc { [#{@variables.join(',')}] }")
      @values = @read_variables.call
      @load_path = $LOAD_PATH.dup
      @umask = File.umask
      GC.enable
    end

    # Puts all back, and says whether anything had changed.
    def undo?
      [undo_variables?, undo_load_path?, File.umask(@umask) != @umask, GC.enable].any?
    end

    private

    # RubyGems may add to the path, as it would under any spec.
    def undo_load_path?
      return false if $LOAD_PATH.size == @load_path.size

      foreign = ($LOAD_PATH - @load_path).reject { |path| String === path && path.start_with?(*Gem.path) }
      @load_path = $LOAD_PATH.replace($LOAD_PATH - foreign).dup
      !foreign.empty?
    end

    def undo_variables?
      return false if State.same?(@values, @read_variables.call)

      TOPLEVEL_BINDING.eval("proc { |values| #{@variables.join(',')}, = values }").call(@values)
      true
    end
  end
end
