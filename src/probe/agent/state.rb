# frozen_string_literal: true

module WhenwithAgent
  # What one object holds, as a flat list that is cheap to compare by identity.
  class State
    MAX_PAIRS = 256

    def self.same?(old, new)
      return false unless old.size == new.size

      index = 0
      index += 1 while index < old.size && old[index].equal?(new[index])
      index == old.size
    end

    def self.assign(holder, name, value)
      return Module.instance_method(:class_variable_set).bind_call(holder, name, value) if name.start_with?('@@')

      Reflect.object(holder, :instance_variable_set, name, value)
    end

    # `names` has the instance variables that matter.
    def initialize(names)
      @names = names
    end

    def of(holder)
      case holder
      when Hash then holder.size > MAX_PAIRS ? [holder.size] : holder.flatten
      when Array then holder.dup
      when Module then variables(holder) + class_variables(holder)
      else defined?(Set) && Set === holder ? holder.to_a : variables(holder)
      end
    end

    private

    def variables(holder)
      names = Reflect.object(holder, :instance_variables)
      names.flat_map { |name| @names[name] ? [name, Reflect.object(holder, :instance_variable_get, name)] : [] }
    end

    def class_variables(mod)
      Reflect.of_module(mod, :class_variables, false).flat_map { |name| [name, mod.class_variable_get(name)] }
    end
  end
end
