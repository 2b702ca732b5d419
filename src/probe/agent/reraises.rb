# frozen_string_literal: true

module WhenwithAgent
  # Tells the errors that the project has rescued and raised again. Their backtraces show only the first time.
  class Reraises
    MOST = 8
    RESCUE = /\A\s*rescue\b/.freeze
    AGAIN = /\b(raise|fail)\b/.freeze
    # A `rescue` of one of these expects no error in particular.
    GENERAL = %w[StandardError Exception RuntimeError].freeze

    # `lines` gives those of a file by its path.
    def initialize(project, lines)
      @project = project
      @lines = lines
      @latest = []
    end

    def install
      TracePoint.trace(:raise) do |at|
        @latest = @latest.last(MOST) << [at.raised_exception, at.path, at.lineno] if @project.own?(at.path)
      end
    end

    # Whether the code has rescued this error by name and passed it on. One of the system's needs no name.
    def expected?(error, klass)
      @latest.any? do |raised, path, number|
        clause = raised.equal?(error) && clause_of(@lines[path].first(number))
        clause && (SystemCallError === error || names(klass).any? { |name| clause.match?(/\b#{name}\b/) })
      end
    end

    private

    def clause_of(lines)
      lines.reverse_each.find { |line| RESCUE.match?(line) } if AGAIN.match?(lines.last)
    end

    def names(klass)
      kinds = Reflect.of_module(klass, :ancestors).select { |kind| Class === kind && kind < Exception }
      kinds.filter_map { |kind| Reflect.of_module(kind, :name).to_s.b[/\w+\z/] } - GENERAL
    end
  end
end
