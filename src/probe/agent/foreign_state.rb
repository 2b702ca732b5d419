# frozen_string_literal: true

module WhenwithAgent
  # The part of `Recorder` that hears what the project's code changes in another library, through a constant of that.
  # A spec puts it back where there is a way, and else stubs the message.
  module ForeignState
    # The receiver of a message that sets, fills or registers something.
    def f(source, message, kind, holder)
      unheard { heed(holder, source, message, kind) } if searching?
      holder
    end

    # The same where the first argument says what is set.
    def g(source, message, holder)
      (@holders ||= []) << [holder, source, message] if searching?
      holder
    end

    # That argument.
    def i(key)
      holder, source, message = @holders&.pop
      unheard { heed(holder, source, message, :setting, key) } if source && searching?
      key
    end

    private

    def heed(holder, source, message, kind, key = nil)
      return if Stage::Double === holder || nil.equal?(holder) || STAGE.stubs?(holder, message)

      source = Module === holder && Reflect.public_name(holder) || source
      return if undoable?(holder, source, message, kind, key)

      Guards.block(source, message) if Guards.aside { Route.leads_to?(source, holder) }
    end

    def undoable?(holder, source, message, kind, key)
      is_collection = (Hash === holder || State.list?(holder)) && message.match?(/\A(?!\w+=)/)
      return STAGE.assignments.note?(holder, source, Way::CONTENTS) if is_collection && kind != :command
      return Threads.watch?(key) if Thread === holder && message == :[]=

      way = Way.set_by(message, key)
      kind == :filling || way && STAGE.assignments.note?(holder, source, way)
    end
  end
end
