# frozen_string_literal: true

module WhenwithAgent
  # What a program's set-up assigns inside other objects. One of those may keep it where no snapshot looks, as in
  # another library.
  class Assignments
    MOST_HOLDERS = 32
    Entry = Struct.new(:holder, :source, :accessor, :original)

    # The part of `Stage` that a program tells of them.
    module Staging
      def assignments
        @assignments ||= Assignments.new
      end

      def assigning(holder, source, accessor)
        assignments.note(holder, source, accessor)
        holder
      end
    end

    def initialize
      @entries = []
      @holders = []
    end

    # `source` names the holder, where that starts from a constant.
    def note(holder, source, accessor)
      return if IN_RAILS || Stage::Double === holder

      found = Guards.aside { [Accessors.read(holder, accessor)] }
      @entries << Entry.new(holder, source, accessor, found.first) if found
    rescue Errors::Failure
      nil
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

      is_named = named?(entry)
      return unless is_named || shared?(entry.holder)

      Accessors.write(entry.holder, entry.accessor, entry.original)
      is_named && back?(entry) ? [entry.source, entry.accessor] : [nil, nil]
    end

    def back?(entry)
      State.same?([entry.original], [Accessors.read(entry.holder, entry.accessor)])
    end

    def named?(entry)
      entry.source && SCOPE.eval(entry.source).equal?(entry.holder)
    rescue Errors::Failure
      false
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
