# frozen_string_literal: true

require_relative 'reraises'

module WhenwithAgent
  # Tells an error that the code chose to raise from one that Ruby raised because the input was nonsense.
  class Errors
    ACCIDENTS = [NameError, TypeError, LoadError, LocalJumpError, SystemStackError, NoMemoryError].freeze
    NONSENSE = /undefined (local variable or )?method|wrong number of arguments|(missing|unknown) keyword|
                comparison of .* failed|no implicit conversion|can't be coerced/x.source.gsub(/\n\s*/, '')
    NONSENSE_PATTERN = Regexp.new(NONSENSE)
    MAX_FRAMES = 60
    MAX_BEYOND = 6

    # For `rescue`: whatever the project's code may raise, as some projects derive their errors from `Exception`.
    module Failure
      def self.===(error)
        !(Guards::Blocked === error)
      end
    end

    # Keeps the first accident of a call, rescued or not. The trace stays on, as turning it on is slow.
    module Accidents
      class << self
        def install
          TracePoint.trace(:raise) { |at| @first ||= at.raised_exception if @listens && accident?(at.raised_exception) }
        end

        def listen
          @listens = true
        end

        def take
          @first
        ensure
          @first = @listens = nil
        end

        private

        # Ruby raises and rescues some of these itself, where it asks whether an object converts.
        def accident?(error)
          case error
          when NameError then !error.name.to_s.start_with?('to_')
          when TypeError, ArgumentError, LocalJumpError then true
          end
        end
      end
    end

    attr_reader :reraises

    def initialize(project)
      @project = project
      @lines = Hash.new { |cache, path| cache[path] = File.binread(path).lines }
      @reraises = Reraises.new(project, @lines)
    end

    # The message is told by way of the `folder` whose path it holds.
    def describe(error, folder = nil)
      error = uncovered(error)
      klass = Reflect.object(error, :class)
      message = message_of(error)
      frames = Frames.of(error)
      { class: Reflect.nearest_public_name(klass),
        message: thrown(error) || Values.new(1, folder: folder).describe(message),
        **intent(error, klass, message), status: (error.status if SystemExit === error),
        place: place(frames), trail: trail(frames), beyond: beyond(frames), **culprit(error) }
    end

    # An error that was raised with a backtrace of its own, such as `caller`, has no locations.
    def raised_on_purpose?(error)
      return true if STAGE.planted.any? { |planted| planted.equal?(error) }

      error.backtrace_locations ? raising_line(error).match?(/\b(raise|fail)\b/) : !wrapped_by_library?(error)
    end

    private

    # A `rescue` that names an absent class raises in place of the accident that it was given.
    def uncovered(error)
      return error unless NameError === error && (cause = error.cause) && raising_line(error).match?(/\A\s*rescue\b/)

      deliberate?(cause, Reflect.object(cause, :class), message_of(cause)) ? error : cause
    end

    # A library may give its own error the backtrace of another, as those do that wrap a parser or a database.
    def wrapped_by_library?(error)
      path = error.backtrace&.first.to_s[/\A.*?\.rb(?=:\d)/]
      !IN_RAILS && path && !path.start_with?(__dir__) && !@project.own?(path)
    end

    def place(frames)
      frames.find { |frame| @project.own?(frame.path) }&.then { |frame| [@project.id_of(frame.path), frame.lineno] }
    end

    # The project's lines that led to it, the outermost first, each with the method that it was calling.
    def trail(innermost_first)
      frames = innermost_first.last(MAX_FRAMES).reverse
      frames.zip(frames.drop(1)).filter_map do |frame, inner|
        is_same_line = inner && inner.lineno == frame.lineno && inner.path == frame.path
        [@project.id_of(frame.path), frame.lineno, inner&.base_label] if !is_same_line && @project.own?(frame.path)
      end
    end

    def beyond(innermost_first)
      return if IN_RAILS

      innermost_first.take_while { |frame| !@project.own?(frame.path) }.last(MAX_BEYOND).reverse.map(&:base_label)
    end

    # The symbol, and the value if that is a plain one. RSpec has no matcher for any other tag.
    # A gem may throw on the code's behalf, as `halt` does.
    def thrown(error)
      return unless UncaughtThrowError === error && Symbol === error.tag
      return unless raising_line(error).match?(IN_RAILS ? /\bthrow\b/ : /\bthrow\b|\A\z/)

      Values.new(3).describe([error.tag, *([error.value] if Values.scalar?(error.value))])
    end

    # A NameError words its message by inspecting the receiver, which may be slow or may raise.
    # Some Rubies add lines of source and of suggestions to it.
    def message_of(error)
      return error.message.to_s unless NameError === error

      error.name && !raised_by_name?(error) ? "undefined method #{error.name}" : error.message.to_s[/.*/]
    rescue StandardError
      ''
    end

    def culprit(error)
      return error.culprit if Stage::Double::Unexpected === error || Stage::Double::Unfitting === error
      return {} unless NoMethodError === error || FrozenError === error

      described = Values.new(8).describe(error.receiver)
      { receiver: [described], missing: (error.name if NoMethodError === error),
        lacking: (Reflect.public_name(Reflect.object(error.receiver, :class)) if described == Values::UNKNOWN) }
    rescue ArgumentError
      {}
    end

    def intent(error, klass, message)
      return { deliberate: true } if deliberate?(error, klass, message)

      is_nonsense = NONSENSE_PATTERN.match?(message.scrub) || ACCIDENTS.any? { |kind| kind === error }
      { passed_on: !is_nonsense && @reraises.expected?(error, klass) }
    end

    def deliberate?(error, klass, message)
      return true if SystemExit === error || thrown(error)
      return false if Guards::Blocked === error || SignalException === error
      return worded_by_code?(error, klass, message) if NONSENSE_PATTERN.match?(message.scrub)
      return raised_by_name?(error) if ACCIDENTS.any? { |kind| kind === error }

      @project.module?(klass) || raised_on_purpose?(error)
    end

    # Code that counts its own arguments complains in Ruby's words. One that passes an accident on has that for a cause.
    def worded_by_code?(error, klass, message)
      is_of_library = raised_by_name?(error) && [ArgumentError, *ACCIDENTS].none? { |kind| kind === error }
      return error.cause.nil? && !(NameError === error) if is_of_library || @project.module?(klass)

      ArgumentError === error && raised_by_name?(error) && raising_line(error).include?(message.b[0, 12])
    end

    def raised_by_name?(error)
      raised = raising_line(error)[/\b(raise|fail)\b.*/]
      raised&.scan(/\w+/)&.include?(Reflect.of_module(Reflect.object(error, :class), :name).to_s[/\w+\z/]) || false
    end

    def raising_line(error)
      place = error.backtrace_locations&.first
      place && @project.own?(place.path) ? @lines[place.path][place.lineno - 1].to_s : ''
    end
  end
end
