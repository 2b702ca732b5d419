# frozen_string_literal: true

module WhenwithAgent
  # What other libraries keep for the project's modules, and a snapshot leaves out: the attributes of their objects
  # that the project has a writer for, such as a logger's level, and the options that their macros collect.
  class Borrowed
    OPTIONS = /(options|settings|config|configuration|defaults|headers)\z/.freeze
    Part = Struct.new(:slot, :variable, :original)

    # `written` has a variable for each writer that the project's source calls.
    def initialize(project, slots, written)
      @project = project
      @written = written
      @parts = (constants + slots.flat_map { |slot| held_in(slot) }).flat_map { |slot| attributes(slot) }
      @parts.concat(project.modules.flat_map { |mod| options(mod, slots) }) unless IN_RAILS
    end

    # Puts all back, and gives a leak for each change.
    def undo
      @parts.reject { |part| State.same?([part.original], [now(part)]) }.filter_map { |part| leak_of(part) }
    end

    private

    def now(part)
      part.variable ? Reflect.object(part.slot.holder, :instance_variable_get, part.variable) : part.slot.holder
    end

    # A table that no reader gives out may be a cache.
    def leak_of(part)
      slot, variable, original = *part
      variable ? State.assign(slot.holder, variable, original) : slot.holder.replace(original)
      source = Route.source(slot) or return variable && [nil, nil]
      [source, variable ? Way.new(:attribute, Route.reader(variable)) : Way::CONTENTS]
    end

    def constants
      @project.modules.flat_map do |mod|
        Reflect.loaded_constants(mod).map { |name, value| Snapshot::Slot.new(value, nil, mod, [name]) }
      end
    end

    def held_in(slot)
      return [] if slot.route.nil? || Hash === slot.holder || State.list?(slot.holder)

      slot.saved.each_slice(2).map { |name, value| Snapshot::Slot.new(value, nil, slot.root, [*slot.route, name]) }
    end

    def attributes(slot)
      holder = slot.holder
      return [] if !(Object === holder) || Module === holder || @project.module?(Reflect.object(holder, :class))

      variables = (Reflect.object(holder, :instance_variables) & @written).select { |name| accessor?(holder, name) }
      variables.map { |name| Part.new(slot, name, Reflect.object(holder, :instance_variable_get, name)) }
    end

    def accessor?(holder, variable)
      name = Route.reader(variable)
      [name, "#{name}="].all? { |message| Reflect.object(holder, :class).public_method_defined?(message) }
    end

    def options(mod, watched)
      Reflect.object(mod, :instance_variables).grep(OPTIONS).filter_map do |name|
        table = Reflect.object(mod, :instance_variable_get, name)
        is_open = Hash === table && !table.frozen? && watched.none? { |slot| slot.holder.equal?(table) }
        Part.new(Snapshot::Slot.new(table, nil, mod, [name]), nil, table.dup) if is_open
      end
    end
  end
end
