# frozen_string_literal: true

module WhenwithAgent
  # The project's code that a call leaves for later: a proc, a method or a self-filling hash that it returns, and
  # the methods that it defines, on what it was given or on a class or a module that it has made.
  class Offers
    MOST = 8

    def initialize(project, watched)
      @project = project
      @watched = watched
      @before = methods_now
    end

    # Each is a watched object's name or nil for the result, whether it is for an instance of that, a method
    # and its parameters.
    def after(result)
      defined = methods_now.merge(methods_of(result)).reject { |key, method| @before[key] == method || !own?(method) }
      defined.select! { |(*, name), method| method.original_name == name }
      offers = defined.map { |key, method| [*key, method.parameters] }.sort_by(&:to_s)
      (of_result(result) + offers).first(MOST)
    end

    private

    def of_result(result)
      case result
      when Proc, Method then own?(result) ? [[nil, false, :call, result.parameters]] : []
      when Hash then result.default_proc && own?(result.default_proc) ? [[nil, false, :[], [%i[req key]]]] : []
      else []
      end
    end

    def own?(code)
      @project.own?(code.source_location&.first)
    end

    # A class that has a name may not be changed at all.
    def methods_now
      @watched.each_with_object({}) do |(name, object), found|
        is_host = Class === object && !Reflect.of_module(object, :name)
        note(found, name, true, object) if is_host
        note(found, name, false, Reflect.object(object, :singleton_class)) if is_host || singular?(object)
      end
    end

    def methods_of(result)
      return {} unless Reflect.made?(result, @watched.values)

      {}.tap { |found| note(found, nil, true, result) }
    end

    def singular?(object)
      Kernel === object && !(Module === object) && Reflect.object(object, :singleton_methods).any?
    end

    # What a class takes in from a module with a name was written with `def`, and is described there.
    def note(found, name, for_instance, holder)
      owners = Reflect.of_module(holder, :ancestors).reject { |owner| Reflect.of_module(owner, :name) }
      owners.take_while { |owner| owner != Object.singleton_class }.each do |owner|
        Reflect.of_module(owner, :public_instance_methods, false).each do |method|
          found[[name, for_instance, method]] ||= Reflect.of_module(owner, :instance_method, method)
        end
      end
    end
  end
end
