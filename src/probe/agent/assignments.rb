# frozen_string_literal: true

module WhenwithAgent
  # What a program assigns inside other objects. One of those may keep it where no snapshot looks, as in another
  # library.
  class Assignments
    MOST_HOLDERS = 32
    Entry = Struct.new(:holder, :source, :way, :original)

    # The part of `Stage` that a program's set-up tells of them.
    module Staging
      def assignments
        @assignments ||= Assignments.new
      end

      def assigning(holder, source, *message)
        way = Way.set_by(*message) unless IN_RAILS || Stage::Double === holder
        assignments.note?(holder, source, way) if way
        holder
      end
    end

    def initialize
      @entries = []
      @holders = []
    end

    # Says whether the old value could be read. `source` names the holder, where that starts from a constant.
    def note?(holder, source, way)
      return true if @entries.any? { |entry| entry.holder.equal?(holder) && entry.way == way }

      found = Guards.aside { [way.read(holder)] }
      @entries << Entry.new(holder, source, way, found.first) if found
      !found.nil?
    rescue Errors::Failure
      false
    end

    # Puts back those that still stand, and gives a leak for each that outlives the program.
    def undo
      entries = @entries.reverse
      @entries = []
      entries.filter_map { |entry| Runner.attempt { leak_of(entry) } }.grep(Array)
    end

    private

    def leak_of(entry)
      return if back?(entry)

      is_named = entry.source && Route.leads_to?(entry.source, entry.holder)
      return unless is_named || shared?(entry.holder)

      put_back?(entry) && is_named ? [entry.source, entry.way] : [nil, nil]
    end

    def put_back?(entry)
      entry.way.write(entry.holder, entry.original)
      back?(entry)
    rescue Errors::Failure
      false
    end

    def back?(entry)
      State.same?([entry.original], [entry.way.read(entry.holder)])
    end

    # An object that an earlier program had too belongs to neither.
    def shared?(holder)
      return true if @holders.any? { |earlier, program| earlier.equal?(holder) && !program.equal?(@entries) }

      @holders.shift if @holders.size >= MOST_HOLDERS
      @holders << [holder, @entries]
      false
    end
  end
end
