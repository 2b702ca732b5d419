# frozen_string_literal: true

module WhenwithAgent
  # What one object holds, as a flat list that is cheap to compare by identity.
  class State
    MAX_PAIRS = 256
    # Where an `OpenStruct` keeps its attributes.
    OPEN_TABLE = :@table
    MEMBERS, VALUES, SETTER = %i[members to_a []=].map { |name| Struct.instance_method(name) }

    # As trustworthy as `Reflect`, and several times as quick. No code but the agent's sees them.
    module Direct
      refine Object do
        define_method(:whenwith_class, Kernel.instance_method(:class))
        define_method(:whenwith_variables, Kernel.instance_method(:instance_variables))
        define_method(:whenwith_variable, Kernel.instance_method(:instance_variable_get))
      end
    end
    using Direct

    # Members that are the same object are not asked.
    def self.same?(old, new)
      old.eql?(new)
    rescue StandardError
      false
    end

    def self.list?(holder)
      Array === holder || (defined?(Set) && Set === holder)
    end

    def self.open?(holder)
      defined?(OpenStruct) && OpenStruct === holder
    end

    # Those of a `Struct`, which count as its variables.
    def self.members(holder)
      Struct === holder ? MEMBERS.bind_call(holder).map { |member| :"@#{member}" } : []
    end

    # `old` has the variables as they were.
    def self.revert(holder, name, old)
      old.key?(name) ? assign(holder, name, old[name]) : remove(holder, name)
    end

    def self.assign(holder, name, value)
      return Module.instance_method(:class_variable_set).bind_call(holder, name, value) if name.start_with?('@@')
      return SETTER.bind_call(holder, name[1..], value) if members(holder).include?(name)

      Reflect.object(holder, :instance_variable_set, name, value)
    end

    # Code that asks `defined?` can tell a variable that is gone from one that is nil.
    def self.remove(holder, name)
      return Module.instance_method(:remove_class_variable).bind_call(holder, name) if name.start_with?('@@')

      Reflect.object(holder, :remove_instance_variable, name)
    end

    # `names` has the instance and class variables that matter.
    def initialize(names)
      @names = names
      @has_class_variables = names.each_key.any? { |name| name.start_with?('@@') }
    end

    def class_variables?
      @has_class_variables
    end

    def of(holder)
      case holder
      when Module then @has_class_variables ? variables(holder).concat(class_variables(holder)) : variables(holder)
      when Hash then holder.size > MAX_PAIRS ? [holder.size] : holder.flatten
      when Array then holder.dup
      when Struct then State.members(holder).zip(VALUES.bind_call(holder)).flatten(1).concat(variables(holder))
      else State.list?(holder) ? holder.to_a : variables(holder)
      end
    end

    private

    def variables(holder)
      found = []
      return found unless Object === holder

      holder.whenwith_variables.each { |name| found << name << holder.whenwith_variable(name) if @names[name] }
      found
    end

    def class_variables(mod)
      mod.class_variables(false).flat_map { |name| [name, mod.class_variable_get(name)] }
    end
  end
end
