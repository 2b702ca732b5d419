# frozen_string_literal: true

module WhenwithAgent
  # The part of `Stage` that keeps what stubs hand out, and what they and the doubles are sent.
  module Hearing
    # Reading the clock or an answer, making a collaborator or starting a loop is not behaviour.
    UNRECORDED = %i[now today body success? exitstatus new gethostname home getlogin nprocessors tty? isatty
                    loop clock_gettime console getpwuid getpwnam getgrgid getgrnam].freeze

    attr_reader :names
    # Those of `names` that are empty hashes, for the code to fill.
    attr_reader :tables
    # The messages of the set-up.
    attr_reader :earlier

    # The objects of the program that a spec could name, while their use is observed.
    attr_accessor :given

    # A double has nothing to tell it by but its name. A record is best told so too, however often it is loaded.
    def reference(object)
      is_record = ScratchDatabase.record?(object)
      return unless @given && (is_record || Stage::Double === object)

      name, = @given.merge(@names).find { |_, held| is_record ? object == held : held.equal?(object) }
      ['reference', name] if name
    end

    # What a spec holds in a `let`, and so builds once.
    def named(name, object)
      @tables["stub_#{name}"] ||= object if Hash === object && object.empty?
      @names["stub_#{name}"] ||= object
    end

    def begin_call
      @earlier = messages
      @messages.clear
    end

    def messages
      @messages.reject { |_, name, _| UNRECORDED.include?(name) }
    end

    private

    def forget_messages
      @messages = []
      @earlier = []
      @names = {}
      @tables = {}
      @given = nil
    end
  end
end
