# frozen_string_literal: true

module WhenwithAgent
  # The methods that a class of the project has from a gem, through its superclass or a mixin.
  class Inheritance
    RUBYS = [RbConfig::CONFIG['rubylibdir'], __dir__, '<'].freeze

    def initialize(project)
      @project = project
      @known = {}.compare_by_identity
    end

    # Each name, with how many parameters it has.
    def of(mod)
      return unless @project.module?(mod)

      owners = Reflect.of_module(mod, :ancestors).reject { |owner| Reflect.of_module(Object, :<=, owner) }
      owners.reverse.map { |owner| @known[owner] ||= own(owner) }.reduce({}, :merge).compact
    end

    private

    # Any other method hides those above it.
    def own(owner)
      names = %i[public_instance_methods protected_instance_methods private_instance_methods]
              .flat_map { |question| Reflect.of_module(owner, question, false) }
      names.grep(/\A[a-z_]\w*[?!]?\z/).to_h { |name| [name, parameters(owner, name)] }
    end

    # Ruby may list a method that the class has undefined, as it does `BasicSocket#initialize`.
    def parameters(owner, name)
      method = Reflect.of_module(owner, :instance_method, name)
      method.parameters.count { |kind, _| kind != :block } if of_gem?(method)
    rescue NameError
      nil
    end

    def of_gem?(method)
      path = method.source_location&.first
      path&.end_with?('.rb') && !path.start_with?(*RUBYS) && !@project.own?(path)
    end
  end
end
