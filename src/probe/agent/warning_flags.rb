# frozen_string_literal: true

module WhenwithAgent
  # The variables of modules that stop a warning from being given twice. They do no other example any harm, so they are
  # not put back. But any example may be the first, and a `let` may warn inside an expectation of output.
  class WarningFlags
    NAME = /warn|deprecat/i.freeze

    # `names` has the variables that the project's source writes.
    def initialize(project, names)
      names = names.grep(NAME).to_h { |name| [name, true] }
      @state = State.new(names)
      @modules = names.empty? ? [] : project.modules
      @loaded = now
    end

    # Until `put_back`, they are as they were when the project had loaded.
    def rearm
      @before = now
      become(@loaded)
    end

    # Whether one has changed since `rearm`.
    def spent?
      !@before.nil? && !State.same?(@loaded, now)
    end

    def put_back
      become(@before) if @before
      @before = nil
    end

    private

    def now
      @modules.map { |mod| @state.of(mod) }
    end

    def become(states)
      @modules.zip(states, now) do |mod, wanted, present|
        next if State.same?(wanted, present)

        wanted = wanted.each_slice(2).to_h
        (wanted.keys | present.each_slice(2).map(&:first)).each { |name| State.revert(mod, name, wanted) }
      end
    end
  end
end
