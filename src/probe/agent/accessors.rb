# frozen_string_literal: true

module WhenwithAgent
  # The getters and setters through which a spec could put a variable back.
  class Accessors
    def initialize(project)
      @project = project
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

    private

    def modules_with(name)
      @modules[name] ||= @project.modules.select do |mod|
        methods = Reflect.object(mod, :singleton_class)
        Reflect.public_name(mod) && [name, "#{name}="].all? { |message| methods.public_method_defined?(message) }
      end
    end
  end
end
