# frozen_string_literal: true

module WhenwithAgent
  # The getters and setters through which a spec could put a variable back.
  class Accessors
    MOST_ENTRIES = 8

    # The block undoes all that has changed, and says whether there was nothing.
    def initialize(project, &undoing)
      @project = project
      @undoing = undoing
      @ways = {}
      @modules = {}
    end

    def own(holder, variable)
      name = variable.to_s.delete('@')
      Way.new(:attribute, name) if holder.respond_to?(name) && holder.respond_to?("#{name}=")
    end

    # A class variable may be reached through a module that extends its owner, or that passes the message on.
    # Gives the name of one whose getter now answers `value`, and the way through that.
    def elsewhere(variable, value)
      return if !variable.start_with?('@@') || defined?(::Rails.application)

      name = variable.to_s.delete('@')
      found = modules_with(name).find { |mod| mod.public_send(name).equal?(value) }
      found && [Reflect.public_name(found), Way.new(:attribute, name)]
    rescue Errors::Failure
      nil
    end

    # What a spec cannot name may be reached through what holds it. Gives the source of the nearest holder that now
    # answers `value` for the variable or the key, and the way there.
    def from_outside(slot, key, value)
      return if IN_RAILS || !(name = key.to_s.delete('@')).match?(/\A\w+\z/)

      ways = Route.around(slot).product([Way.new(:attribute, name), (Way.key(key) if name == key.to_s)].compact)
      ways.find { |source, way| Runner.attempt { gives?(SCOPE.eval(source), way, value) } == true }
    end

    # The same for each key that was set in a table, or nil.
    def of_entries(slot)
      old = slot.saved.each_slice(2).to_h
      set = entries_set(slot.holder, old) or return
      ways = set.map { |key, value| from_outside(slot, key, value)&.then { |way| old.key?(key) ? way : unset(*way) } }
      ways if ways.all?
    end

    # The way, the same with nil set in place of the old value, or nil if neither puts the variable back.
    # Some setters do not take what their getter gives.
    # A failure is not remembered, as it may be owed to what else the program has changed.
    def way_back(owner, way)
      @ways.fetch([owner, way]) do |key|
        @ways[key] = way
        (@ways[key] = tried(owner, way)) || @ways.delete(key)
      end
    end

    private

    # Nil where any was taken out.
    def entries_set(table, old)
      set = table.to_a.reject { |key, value| old.key?(key) && old[key].equal?(value) }
      set if set.size.between?(1, MOST_ENTRIES) && old.each_key.all? { |key| table.key?(key) }
    end

    def tried(owner, way)
      holder = SCOPE.eval(owner)
      way == Way::CONTENTS ? (way if @undoing.call) : way_through(holder, way)
    rescue Errors::Failure
      nil
    end

    # A new key of an `OpenStruct` can be deleted, and one that has accessors stays with what its getter gave before.
    # Any other may be of a registry, whose users would trip over a nil.
    def unset(source, way)
      [source, State.open?(SCOPE.eval(source)) ? way.with(:field) : way] unless way.key?
    end

    def gives?(holder, way, value)
      holder.respond_to?(way.key? ? :[]= : "#{way.name}=") && way.read(holder).equal?(value)
    end

    # What a getter falls back on, a default or the environment, would stay in the variable if it were set.
    def way_through(holder, way)
      is_rails = defined?(::Rails.application)
      return way if (is_rails || !reads_environment?(holder, way)) && traceless?(holder, way)

      way.with(:unset) if !is_rails && traceless?(holder, way, nil)
    end

    def reads_environment?(holder, way)
      Runner.attempt { way.read(holder) }
      Guards.notes.include?('env')
    end

    def traceless?(holder, way, *then_set)
      [way.read(holder), *then_set].each { |value| way.write(holder, value) }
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
