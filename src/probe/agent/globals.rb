# frozen_string_literal: true

module WhenwithAgent
  # The state that outlives an example: what the project's modules hold, and what that holds in turn.
  # It tells what a program changed there, and puts it back.
  class Globals
    MAX_DEPTH = 3
    MAX_WALKED = 32
    CACHE = /cache|memo|instances/i.freeze
    # A flag that stops a warning from being given twice does no other example any harm.
    WARNING = /warn|deprecat/i.freeze
    Slot = Struct.new(:holder, :saved, :root, :name)

    # `names` has the variables that the project's source writes, `memos` those that it fills on first use,
    # and `caches` the tables that it does.
    def initialize(project, names:, memos:, caches:)
      @project = project
      @names, @memos, @caches = [names, memos, caches].map { |list| list.to_h { |name| [name.to_sym, true] } }
      @names.reject! { |name, _| WARNING.match?(name) }
      @state = State.new(@names)
      @restorable = {}
      @variables = names.grep(/\A\$/) - %w[$stdout $stderr $stdin]
      @read_variables = TOPLEVEL_BINDING.eval("proc { [#{@variables.join(',')}] }")
      snapshot
    end

    # Each change is a module's name and its accessor, or nil where a spec has no way to undo it.
    # What the program's `source` assigns was set, not filled on first use.
    def restore(source = '')
      @source = source
      changed = @slots.reject { |slot| State.same?(slot.saved, @state.of(slot.holder)) }
      leaks = changed.flat_map { |slot| undo(slot) } + undo_thread + undo_variables
      snapshot if @filled
      leaks.uniq.map { |owner, accessor| [owner, (accessor if accessor && restorable?(owner, accessor))] }
    end

    private

    # Some setters do not take what their getter gives.
    def restorable?(owner, accessor)
      @restorable.fetch([owner, accessor]) do |key|
        @restorable[key] = true
        mod = Object.const_get(owner)
        mod.public_send("#{accessor}=", mod.public_send(accessor))
        @restorable[key] = restore.empty?
      rescue StandardError
        @restorable[key] = false
      end
    end

    def snapshot
      @filled = false
      @slots = []
      @seen = {}.compare_by_identity
      @project.modules.each { |mod| watch(mod, mod, nil, 0) if stateful?(mod) }
      watch_constants
      @thread = Thread.current.keys.to_h { |key| [key, Thread.current[key]] }
      @values = @read_variables.call
    end

    # Most classes hold nothing, and have no method that could give them something to hold.
    def stateful?(mod)
      @state.of(mod).any? || !Kernel.instance_method(:singleton_methods).bind_call(mod).empty?
    end

    def watch_constants
      @project.modules.each { |mod| constants(mod).each { |name, value| watch(value, mod, name, 1) } }
    end

    def constants(mod)
      names = Reflect.of_module(mod, :constants, false).reject { |name| Reflect.of_module(mod, :autoload?, name) }
      names.map { |name| [name, Reflect.of_module(mod, :const_get, name, false)] }
    end

    def watch(holder, root, name, depth)
      return if depth > MAX_DEPTH || @seen.key?(holder) || (depth.positive? && !watchable?(holder, name))

      @seen[holder] = true
      saved = @state.of(holder)
      @slots << Slot.new(holder, saved, root, depth.zero? ? nil : name) unless Reflect.object(holder, :frozen?)
      watch_members(holder, saved, root, name, depth + 1) if saved.size <= MAX_WALKED * 2
    end

    def watch_members(holder, saved, root, name, depth)
      return saved.each { |value| watch(value, root, name, depth) } if Hash === holder || list?(holder)

      saved.each_slice(2) { |variable, value| watch(value, root, variable, depth) }
    end

    def watchable?(holder, name)
      return false if @caches[name] || CACHE.match?(name)
      return holder.default_proc.nil? if Hash === holder

      list?(holder) || @project.module?(Reflect.object(holder, :class))
    end

    def list?(holder)
      Array === holder || (defined?(Set) && Set === holder)
    end

    def undo(slot)
      holder = slot.holder
      return [] if subclass_registered?(holder, slot.saved)
      return undo_members(slot) unless Hash === holder || list?(holder)

      if Hash === holder && slot.saved.size == 1 then @filled = true
      else holder.replace(Hash === holder ? slot.saved.each_slice(2).to_h : slot.saved)
      end
      [[Reflect.public_name(slot.root), nil]]
    end

    # An `inherited` hook keeps a list, which a class with no name does not disturb.
    def subclass_registered?(holder, saved)
      return false unless list?(holder)

      added = holder.to_a.drop(saved.size)
      added.any? && added.all? { |item| Module === item && !Reflect.of_module(item, :name) } && holder.replace(saved)
    end

    def undo_members(slot)
      old = slot.saved.each_slice(2).to_h
      @state.of(slot.holder).each_slice(2).filter_map do |name, value|
        is_filled = filled?(old, name, value)
        @filled ||= is_filled
        next if is_filled || old[name].equal?(value)

        State.assign(slot.holder, name, old[name])
        [Reflect.public_name(slot.root), slot.name ? nil : accessor(slot.holder, name)]
      end
    end

    def filled?(old, name, value)
      return false if @source.include?(".#{name.to_s.delete('@')} = ")

      old[name].nil? && (@memos[name] || value.nil?) && !(old.key?(name) && value.nil?)
    end

    def accessor(mod, variable)
      name = variable.to_s.delete('@')
      name if mod.respond_to?(name) && mod.respond_to?("#{name}=")
    end

    def undo_thread
      changed = Thread.current.keys.reject { |key| key.start_with?('__') || @thread[key].equal?(Thread.current[key]) }
      ours = changed.select { |key| @names[key] }
      ours.each { |key| Thread.current[key] = @thread[key] }.map { ['Thread', nil] }
    end

    def undo_variables
      return [] if State.same?(@values, @read_variables.call)

      TOPLEVEL_BINDING.eval("proc { |values| #{@variables.join(',')}, = values }").call(@values)
      [[nil, nil]]
    end
  end
end
