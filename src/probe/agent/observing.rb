# frozen_string_literal: true

module WhenwithAgent
  # The part of a run that describes what the call returned, printed, sent and changed.
  module Observing
    MOST_MESSAGES = 12

    private

    # Under a mutant, what is as it was goes unread. So does all that an error has kept a spec from looking at.
    def observe_news
      baseline = @tools.baseline
      return observe unless baseline
      return observe_into(baseline) if @mutant.negative?
      return @reply[:unchanged] = true if baseline.unchanged?(@mutant) { imprint }

      @reply[:error] ? observe_streams : observe
    end

    def observe_into(baseline)
      before = imprint
      $__w.restart
      observe
      baseline.keep(before, $__w.hits)
    end

    def imprint
      Imprint.of(imprint_parts, @tools.project)
    end

    def imprint_parts
      sent = STAGE.messages.map { |to, *message| [name_of(to), message] }
      error = @reply[:error]&.values_at(:class, :message, :status)
      written = [$stdout.string, $stderr.string, STAGE.folder&.entries]
      [@result, error, @watched.values + STAGE.tables.values, written, STAGE.yields, sent]
    end

    def observe_streams
      @reply.update(stdout: boxed($stdout.string), stderr: boxed($stderr.string))
    end

    def observe
      STAGE.given = @watched
      observe_streams
      @reply.update(messages: messages, yields: boxed(STAGE.yields))
      @reply[:same] = name_of(@result) if Reflect.ordinary?(@result) && !constant?(@result) && !plain?(@result)
      @reply[:result] = result unless @reply[:error]
      @reply[:readings] = readings
    end

    def result
      Reflect.made?(@result, @watched.values) ? [@tools.readers.made(@result)] : boxed(@result)
    end

    def boxed(object)
      [@tools.readers.values(0).describe(object)]
    end

    # A spec says how often a message came, so one that came again after the first few is left out.
    def messages
      all = STAGE.messages
      return all if all.empty?

      later = all.drop(MOST_MESSAGES).map { |to, name| [to.__id__, name] }
      whole = all.first(MOST_MESSAGES).reject { |to, name| later.include?([to.__id__, name]) }
      distinct(described(whole), described(STAGE.earlier.last(MOST_MESSAGES)))
    end

    def described(messages)
      messages.map { |to, name, list| [name_of(to), name, @tools.readers.values(0).list(list)] }
    end

    # RSpec counts those of the set-up too, unless the call sends just one, and with other arguments.
    def distinct(sent, earlier)
      sent.reject do |message|
        twins = earlier.select { |other| other.first(2) == message.first(2) }
        twins.include?(message) || (twins.any? && sent.count { |other| other.first(2) == message.first(2) } > 1)
      end
    end

    def constant?(object)
      Module === object && Reflect.of_module(object, :name)
    end

    def plain?(object)
      [NilClass, TrueClass, FalseClass, Numeric, Symbol, String, Array, Hash].any? { |kind| kind === object }
    end

    def name_of(object)
      return '$stdin' if object.equal?($stdin)

      name, = @watched.merge(STAGE.names).find { |_, watched| watched.equal?(object) }
      name || (Reflect.public_name(object) if Module === object)
    end

    # A key may be refused until the call has stored it.
    def readings
      STAGE.file_changes + watch.filter_map do |key, (rank, after)|
        before = @tools.before&.fetch(key) { [rank, Values::UNKNOWN] if key.last.end_with?(')') }
        [*key, rank, before.last, after] if before && (rank == Readers::STATE || before.last != after)
      end
    end

    # Plain values come first, as reading an object may fill a hash that it was given.
    # Queries are many, so they are read only of a receiver that the method may change.
    def watch
      STAGE.given = @watched
      plain, objects = @watched.merge(STAGE.tables).partition { |_, object| plain?(object) }
      seen = plain.to_h { |name, object| [[name, ''], [Readers::STATE, @tools.readers.values(1).describe(object)]] }
      objects.each { |name, object| seen.update(read(name, object)) }
      seen.update(setting) if @getter
      @may_change ? seen.update(lookups) : seen
    end

    # What a class or a record answers for the setting that the call sets, wherever it keeps that.
    # What it has from the environment is not known.
    def setting
      answers = @tools.readers.ask(@watched['receiver'], @getter)
      answers = [Values::UNKNOWN] if answers.empty? || Guards.notes.include?('env')
      answers.to_h { |value| [['receiver', @getter], [Readers::STATE, value]] }
    end

    def read(name, object)
      ranks = name == 'receiver' && @may_change && !constant?(object) ? [1, 2, 3] : [1, 2]
      @tools.readers.read(object, ranks, 0).to_h { |reader, rank, value| [[name, reader], [rank, value]] }
    end

    # What the receiver answers when it is asked for the call's first argument.
    def lookups
      name, key = @watched.find { |variable, _| variable.start_with?('arg_') }
      return {} unless Values.scalar?(key) && !plain?(@watched['receiver'])

      found = @tools.readers.look_up(@watched['receiver'], key)
      found.to_h { |reader, value| [['receiver', "#{reader}(#{name})"], [Readers::QUERY, value]] }
    end
  end
end
