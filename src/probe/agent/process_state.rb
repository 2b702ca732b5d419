# frozen_string_literal: true

module WhenwithAgent
  # The state that belongs to no module: global variables, the standard streams, the load path, the umask and whether
  # garbage is collected. A spec puts back only the project's variables, and the switches for warnings and debugging.
  class ProcessState
    # Ruby's own, which code may set under other names.
    SWITCHES = %w[$VERBOSE $DEBUG $, $; $/ $\\ Encoding.default_external Encoding.default_internal GC.stress].freeze
    RESTORABLE = /\A\$([a-z]\w*|VERBOSE|DEBUG)\z/.freeze

    # `names` has the variables that the project's source names.
    def initialize(names)
      @variables = (names.grep(/\A\$/) | SWITCHES) - %w[$stdout $stderr $stdin $PROGRAM_NAME]
      @read_variables = TOPLEVEL_BINDING.eval("proc { [#{@variables.join(' , ')} ] }")
      @values = @read_variables.call
      @load_path = $LOAD_PATH.dup
      @umask = File.umask
      GC.enable
    end

    # Gives a program output streams of its own.
    def open_streams
      undo_streams?
      @streams = [$stdin, $stdout = StringIO.new, $stderr = StringIO.new]
    end

    # Puts all back, and gives a leak for each change.
    def undo
      is_spoilt = [undo_streams?, World.undo_title?, undo_load_path?, File.umask(@umask) != @umask, GC.enable].any?
      undo_variables + (is_spoilt ? [[nil, nil]] : [])
    end

    private

    def undo_streams?
      return false if @streams.nil? || State.same?(@streams, [$stdin, $stdout, $stderr])

      $stdin, $stdout, $stderr = @streams
      true
    end

    # RubyGems may add to the path, as it would under any spec.
    def undo_load_path?
      return false if $LOAD_PATH.size == @load_path.size

      foreign = ($LOAD_PATH - @load_path).reject { |path| String === path && path.start_with?(*Gem.path) }
      @load_path = $LOAD_PATH.replace($LOAD_PATH - foreign).dup
      !foreign.empty?
    end

    def undo_variables
      return [] if State.same?(@values, now = @read_variables.call)

      @variables.zip(@values, now).reject { |_, old, new| State.same?([old], [new]) }.map do |name, old, _|
        TOPLEVEL_BINDING.eval("proc { |value| #{name} = value }").call(old)
        RESTORABLE.match?(name) ? [name, Way::VARIABLE] : [nil, nil]
      end
    end
  end
end
