# frozen_string_literal: true

module WhenwithAgent
  # The getters and setters through which a spec could put a variable back.
  class Accessors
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

    # The accessor, its setter where it is nil that must be set, or nil if neither puts the variable back.
    # Some setters do not take what their getter gives.
    def way_back(owner, name)
      @ways.fetch([owner, name]) do |key|
        @ways[key] = name
        holder = SCOPE.eval(owner)
        @ways[key] = name == 'replace' ? (name if @undoing.call) : way_through(holder, name)
      rescue Errors::Failure
        @ways[key] = nil
      end
    end

    private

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
