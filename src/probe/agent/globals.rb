# frozen_string_literal: true

module WhenwithAgent
  # The state that outlives an example: what the project's modules hold, and what that holds in turn.
  # It tells what a program changed there, and puts it back.
  class Globals
    attr_reader :warning_flags, :process

    # `names` has the variables that the project's source writes, `counters` those that it counts up, and `written`
    # those whose writers it calls.
    def initialize(project, names:, counters:, written:, **kinds)
      @project = project
      @written = written.map(&:to_sym)
      @accessors = Accessors.new(project) { restore.empty? }
      @counters = Counters.new(counters, @accessors)
      @fillings = Fillings.new(project, **kinds)
      watch(names)
      snapshot
    end

    def slots
      @snapshot.slots
    end

    def enter_second_world
      @warning_flags.rearm
      @counters.advance(@snapshot.slots)
    end

    # What was filled on first use may hold a stub's answer, or an input of a program that is no longer known.
    # The next `restore` empties it, so that no program counts on another.
    def doubt_memos
      @doubts_memos = true
    end

    # Each change is the source that names what changed, and the way to put that back.
    # Where a spec has no way, it is a module's name and nil.
    # What the program's `source` assigns or holds was set, not filled on first use.
    def restore(source = '')
      @source = source
      @entries = Threads.undo
      leaks = @snapshot.changed.flat_map { |slot| undo(slot) }
      entries = @entries + STAGE.assignments.undo + @borrowed.undo + @process.undo
      snapshot if @filled
      @doubts_memos = false
      (with_ways_tried(leaks) | entries).map { |owner, way| [owner, way&.to_h] }
    end

    # Takes all as it now is for the state to go back to.
    def snapshot
      @filled = false
      @snapshot = Snapshot.new(@project, @state, @fillings)
      @borrowed = Borrowed.new(@project, slots, @written)
      Threads.snapshot
    end

    private

    def watch(names)
      all = [*names, *Reflect.attributes(@project.modules), State::OPEN_TABLE].map(&:to_sym).uniq
      @warning_flags = WarningFlags.new(@project, all)
      @state = State.new(all.grep_v(WarningFlags::NAME).to_h { |name| [name, true] })
      @process = ProcessState.new(names)
      names.each { |name| Threads.watch?(name) }
    end

    def with_ways_tried(leaks)
      leaks.uniq.map { |owner, way| [owner, way && @accessors.way_back(owner, way)] }
    end

    def undo(slot)
      holder = slot.holder
      return [] if subclass_registered?(holder, slot.saved)
      return undo_members(slot) unless Hash === holder || State.list?(holder)

      is_told = @fillings.stocked?(slot, @source) || told_by_entries?(slot)
      refill(holder, slot.saved)
      is_told ? [] : [leak(slot, (Way::CONTENTS unless Hash === holder && slot.saved.size == 1))]
    end

    def told_by_entries?(slot)
      ways = @accessors.of_entries(slot) if Hash === slot.holder && slot.saved.size != 1 && !source_of(slot)
      ways && @entries.concat(ways)
    end

    def leak(slot, way)
      source = way && source_of(slot)
      source ? [source, way] : [Reflect.public_name(slot.root), nil]
    end

    def source_of(slot)
      Route.way_back(slot)
    end

    # Of a large hash only the size was saved, so it is taken as it now is.
    def refill(holder, saved)
      return holder.replace(saved) unless Hash === holder
      return @filled = true if saved.size == 1

      # `replace` would take its default away.
      holder.clear.update(saved.each_slice(2).to_h)
    end

    # An `inherited` hook keeps a list, which a class with no name does not disturb.
    def subclass_registered?(holder, saved)
      return false unless State.list?(holder)

      added = holder.to_a.drop(saved.size)
      added.any? && added.all? { |item| Module === item && !Reflect.of_module(item, :name) } && holder.replace(saved)
    end

    def undo_members(slot)
      old = slot.saved.each_slice(2).to_h
      @state.of(slot.holder).each_slice(2).filter_map do |name, value|
        is_filled = @fillings.filled?(slot.holder, old, name, value, @source)
        @filled ||= is_filled && !@doubts_memos
        next if is_filled ? !@doubts_memos : old[name].equal?(value)

        leak = leak_of_variable(slot, name, value) unless is_filled
        State.revert(slot.holder, name, old)
        leak
      end
    end

    def leak_of_variable(slot, name, value)
      own = @accessors.own(slot.holder, name)
      return (source_of(slot) ? nil : @accessors.from_outside(slot, name, value)) || leak(slot, own) if own

      @accessors.elsewhere(name, value) || leak(slot, nil) unless harmless?(slot, name, value)
    end

    # Code keeps the id of its process to notice a fork.
    def harmless?(slot, name, value)
      return true if [name, *slot.route].any?(Snapshot::CACHE) || (name.end_with?('pid') && World.own_pid?(value))

      was_set = slot.saved.each_slice(2).any? { |it| it[0] == name && it[1] }
      was_set ? @counters.counter?(slot.holder, name, value) : @fillings.renewed?(name, value)
    end
  end
end
