# frozen_string_literal: true

module WhenwithAgent
  # The part of a run that tells the search what it could use again: objects, states and texts.
  module Learning
    MOST_QUESTIONS = 12

    private

    def note_before
      AskedKeys.watch(@tools.project, @watched) unless IN_RAILS
      @state = receiver_state
      @offers = Offers.new(@tools.project, @watched)
      @streams = {}.compare_by_identity
      @watched.values.grep(StringIO) { |stream| @streams[stream] = stream.string.dup }
    end

    # An accident that the code rescues, or wraps in an error of its own, still says what was wrong with the input.
    def noting_rescued
      return yield if @mode == 'observe'

      Errors::Accidents.listen
      yield
    rescue Exception => e
      raise
    ensure
      first = Errors::Accidents.take
      @reply[:rescued] = @tools.errors.describe(first) unless first.nil? || first.equal?(e)
    end

    def receiver_phase
      @tools.parts.phase(@watched['receiver'])
    end

    def note_phase
      after = receiver_phase
      @reply[:phase] = after.join(' ') if after != @phase && after.size == @phase.size
    end

    def note_parts
      note_phase if @phase&.any?
      @reply[:parts] = @tools.parts.of(@result, @mode == 'learn') unless @mode == 'scan'
      note_lessons if @mode == 'learn'
    end

    def note_lessons
      @reply.update(text: Parts.text(@result), audience: @tools.parts.audience(STAGE.block_self, STAGE.yields.first))
      @reply.update(stored: stored, offers: @offers.after(@result), questions: questions)
      state = receiver_state
      @reply.update(state: state, held: @tools.parts.of(@watched['receiver'], true)) unless state == @state
    end

    # The messages to doubles and stubs, each with those of its arguments that tell it from its like.
    def questions
      STAGE.messages.first(MOST_QUESTIONS).filter_map do |to, name, arguments|
        keys = arguments.map { |it| key?(it) ? PortableValues.new(2).describe(it) : Values::UNKNOWN }
        name_of(to)&.then { |receiver| [receiver, name, keys] } if keys.any?
      end
    end

    def key?(argument)
      Values.scalar?(argument) || (defined?(URI::Generic) && URI::Generic === argument)
    end

    # What the call left in a stream or in a file.
    def stored
      streams = @watched.values.grep(StringIO).reject { |stream| @streams[stream] == stream.string }
      (streams.map(&:string) + (STAGE.folder&.written || [])).filter_map { |text| Parts.text(text) }.first
    end

    def receiver_state
      @tools.parts.state(@watched['receiver'])
    end
  end
end
