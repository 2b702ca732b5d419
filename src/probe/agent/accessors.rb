# frozen_string_literal: true

module WhenwithAgent
  # The getters and setters through which a spec could put a variable back.
  # Each has a name, or is a key such as `[:size]`.
  class Accessors
    MOST_ENTRIES = 8

    class << self
      def of_key(key)
        (Symbol === key ? "[:#{key}]" : "[#{key}]") if (Symbol === key || String === key) && key.match?(/\A\w+\z/)
      end

      def read(holder, accessor)
        accessor.start_with?('[') ? holder[key(accessor)] : holder.public_send(accessor)
      end

      def write(holder, accessor, value)
        accessor.start_with?('[') ? holder[key(accessor)] = value : holder.public_send("#{accessor}=", value)
      end

      private

      def key(accessor)
        accessor.start_with?('[:') ? accessor[2..-2].to_sym : accessor[1..-2]
      end
    end

    # The block undoes all that has changed, and says whether there was nothing.
    def initialize(project, &undoing)
      @project = project
      @undoing = undoing
      @ways = {}
      @modules = {}
    end

    def own(holder, variable)
      name = variable.to_s.delete('@')
      name if holder.respond_to?(name) && holder.respond_to?("#{name}=")
    end

    # A class variable may be reached through a module that extends its owner, or that passes the message on.
    # Gives the name of one whose getter now answers `value`, and that getter.
    def elsewhere(variable, value)
      return if !variable.start_with?('@@') || defined?(::Rails.application)

      name = variable.to_s.delete('@')
      found = modules_with(name).find { |mod| mod.public_send(name).equal?(value) }
      found && [Reflect.public_name(found), name]
    rescue Errors::Failure
      nil
    end

    # What a spec cannot name may be reached through what holds it. Gives the source of the nearest holder that now
    # answers `value` for the variable or the key, and its accessor.
    def from_outside(slot, key, value)
      return if IN_RAILS || !Accessors.of_key(name = key.to_s.delete('@'))

      ways = Route.around(slot).product([name, *Accessors.of_key(key)])
      ways.find { |source, accessor| Runner.attempt { gives?(SCOPE.eval(source), accessor, value) } == true }
    end

    # The same for each key that was set in a table, or nil.
    def of_entries(slot)
      old = slot.saved.each_slice(2).to_h
      set = entries_set(slot.holder, old) or return
      ways = set.map { |key, value| from_outside(slot, key, value)&.then { |way| old.key?(key) ? way : unset(*way) } }
      ways if ways.all?
    end

    # The accessor, its setter where it is nil that must be set, or nil if neither puts the variable back.
    # Some setters do not take what their getter gives.
    # A failure is not remembered, as it may be owed to what else the program has changed.
    def way_back(owner, name)
      @ways.fetch([owner, name]) do |key|
        @ways[key] = name
        (@ways[key] = tried(owner, name)) || @ways.delete(key)
      end
    end

    private

    # Nil where any was taken out.
    def entries_set(table, old)
      set = table.to_a.reject { |key, value| old.key?(key) && old[key].equal?(value) }
      set if set.size.between?(1, MOST_ENTRIES) && old.each_key.all? { |key| table.key?(key) }
    end

    def tried(owner, name)
      holder = SCOPE.eval(owner)
      name == 'replace' ? (name if @undoing.call) : way_through(holder, name)
    rescue Errors::Failure
      nil
    end

    # A new key of an `OpenStruct` can be deleted, and one that has accessors stays with what its getter gave before.
    # Any other may be of a registry, whose users would trip over a nil.
    def unset(source, accessor)
      return if accessor.start_with?('[')

      [source, State.open?(SCOPE.eval(source)) ? "-#{accessor}" : accessor]
    end

    def gives?(holder, accessor, value)
      holder.respond_to?(accessor.start_with?('[') ? :[]= : "#{accessor}=") &&
        Accessors.read(holder, accessor).equal?(value)
    end

    # What a getter falls back on, a default or the environment, would stay in the variable if it were set.
    def way_through(holder, name)
      is_rails = defined?(::Rails.application)
      return name if (is_rails || !reads_environment?(holder, name)) && traceless?(holder, name)

      "#{name}=" if !is_rails && traceless?(holder, name, nil)
    end

    def reads_environment?(holder, name)
      Runner.attempt { holder.public_send(name) }
      Guards.notes.include?('env')
    end

    def traceless?(holder, name, *then_set)
      [holder.public_send(name), *then_set].each { |value| holder.public_send("#{name}=", value) }
      @undoing.call
    rescue Errors::Failure
      @undoing.call && false
    end

    def modules_with(name)
      @modules[name] ||= @project.modules.select do |mod|
        methods = Reflect.object(mod, :singleton_class)
        Reflect.public_name(mod) && [name, "#{name}="].all? { |message| methods.public_method_defined?(message) }
      end
    end
  end
end
