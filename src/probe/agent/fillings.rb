# frozen_string_literal: true

module WhenwithAgent
  # Tells what the project fills on first use, which harms no other example, from what a program has set.
  class Fillings
    ELSEWHERE = /; enter_(folder|home);/.freeze

    # Each kind is a list of names. `memos` are the variables that are filled on first use, `caches` the tables that
    # are, `registries` the collections that are added to, `stocked` the tables that are both, `stores` the tables of
    # collections, and `renewed` the variables that only ever get a new object.
    def initialize(project, **kinds)
      @project = project
      lists = kinds.values_at(:memos, :caches, :registries, :stocked, :stores, :renewed)
      @memos, @caches, @registries, @stocked, @stores, @renewed =
        lists.map { |list| list.to_h { |name| [name.to_sym, true] } }
    end

    # One class may keep a list, and another a cache by the same name, which is then told by its class.
    def cache?(name, holder)
      @caches[name] && (@registries[name] ? Hash : Object) === holder
    end

    def store?(name, holder)
      @stores[name] && Hash === holder
    end

    # A registry may get its built-in entries on first use. Those are modules which the program does not name.
    def stocked?(slot, source)
      table, saved, _, route = *slot
      return false unless Hash === table && @stocked[route&.last] && State.same?(table.flatten.first(saved.size), saved)

      table.values.drop(saved.size / 2).all? { |value| built_in?(value, source) }
    end

    # `old` has the holder's variables as they were. What the program's `source` assigns or holds was set.
    def filled?(holder, old, name, value, source)
      return false if !old[name].nil? || set?(name, value, source)

      value.nil? ? !old.key?(name) : @memos[name] || of_gem?(holder, name)
    end

    # What is built afresh where there was nothing is as good as filled on first use.
    def renewed?(name, value)
      @renewed[name] && !@memos[name] && @project.module?(Reflect.object(value, :class))
    end

    private

    # A project that reopens a gem's module does not show which of its readers fill a variable.
    def of_gem?(holder, name)
      return false unless Module === holder && holder.singleton_class.method_defined?(reader = Route.reader(name))

      code = RubyVM::InstructionSequence.of(holder.singleton_class.instance_method(reader))
      code && !@project.own?(code.absolute_path) && Generated.assigns?(code, name)
    end

    def built_in?(value, source)
      Module === value && Reflect.public_name(value)&.then { |name| !source.include?(name) }
    end

    # In another working or home folder, a memo may get that one's path, or already hold the project's.
    def set?(name, value, source)
      is_added_to = @registries[name] && (State.list?(value) || (Hash === value && !@caches[name])) && !value.empty?
      is_added_to || given?(value, source) || [".#{name.to_s.delete('@')} = ", ELSEWHERE].any? { |it| source[it] }
    end

    # A double that a memo kept would fail in any later example.
    def given?(value, source)
      Stage::Double === value || (String === value && value.ascii_only? && source.include?("'#{value}'"))
    end
  end
end
