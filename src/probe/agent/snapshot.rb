# frozen_string_literal: true

module WhenwithAgent
  # Each object that the project's modules keep alive, with what it holds now.
  class Snapshot
    MAX_DEPTH = 3
    MAX_WALKED = 32
    CACHE = /cache|memo|instances/i.freeze
    # `route` has the constant and the variables that lead to it from `root`. It is nil inside a collection.
    Slot = Struct.new(:holder, :saved, :root, :route)

    attr_reader :slots

    def initialize(project, state, fillings)
      @project = project
      @state = state
      @fillings = fillings
      @slots = []
      @seen = {}.compare_by_identity
      project.modules.each { |mod| watch(mod, mod, nil, 0, []) if stateful?(mod) }
      watch_constants
      watch_private_constants
      changed
    end

    def changed
      return [] if @glance&.same?

      @slots.reject { |slot| State.same?(slot.saved, @state.of(slot.holder)) }.tap do |found|
        @glance = Glance.at(@slots.map(&:holder), @state) if found.empty?
      end
    end

    private

    def watch_constants
      @project.modules.each do |mod|
        Reflect.loaded_constants(mod).each { |name, value| watch(value, mod, name, 1, [name]) }
      end
    end

    # They come last, as a public reader may lead to the same object.
    def watch_private_constants
      @project.modules.each do |mod|
        @project.private_constants(mod).each { |name, value| watch(value, mod, name, 1, [name]) }
      end
    end

    # Most classes hold nothing, and have no method that could give them something to hold.
    def stateful?(mod)
      @state.of(mod).any? || !Kernel.instance_method(:singleton_methods).bind_call(mod).empty?
    end

    def watch(holder, root, name, depth, route = nil)
      return if depth > MAX_DEPTH || @seen.key?(holder) || (depth.positive? && !watchable?(holder, name, root, route))

      @seen[holder] = true
      slot = Slot.new(holder, @state.of(holder), root, route)
      @slots << slot unless Reflect.object(holder, :frozen?)
      watch_members(slot, name, depth + 1) if slot.saved.size <= MAX_WALKED * 2 && !CACHE.match?(name)
    end

    def watch_members(slot, name, depth)
      holder, saved, root, route = *slot
      return saved.each { |value| watch(value, root, name, depth) } if Hash === holder || State.list?(holder)

      saved.each_slice(2) { |variable, value| watch(value, root, variable, depth, route && [*route, variable]) }
    end

    def watchable?(holder, name, root, route)
      store?(holder, name, root, route) || lasting?(holder, name, root, route)
    end

    # One that no spec could put back is left to the checks.
    def store?(holder, name, root, route)
      @fillings.store?(name, holder) && !CACHE.match?(name) && !defined?(::Rails.application) &&
        Route.way_back(Slot.new(holder, nil, root, route))
    end

    # A hash that fills itself is a cache, unless callers may assign it.
    def lasting?(holder, name, root, route)
      return false if @fillings.cache?(name, holder)
      return settable?(holder, route) if CACHE.match?(name)
      return holder.default_proc.nil? || Route.assignable?(root, route) if Hash === holder

      State.list?(holder) || Struct === holder || State.open?(holder) || own?(holder)
    end

    # A cache of the project's own class may have settings.
    def settable?(holder, route)
      return false if route.nil? || defined?(::Rails.application) || Hash === holder || State.list?(holder)

      own?(holder)
    end

    def own?(holder)
      @project.module?(Reflect.object(holder, :class))
    end
  end
end
