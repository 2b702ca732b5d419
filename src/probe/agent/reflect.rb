# frozen_string_literal: true

module WhenwithAgent
  # Asks about objects without trusting them: real classes redefine `class`, `name`, `hash` and `send`.
  module Reflect
    KERNEL = %i[class instance_variables instance_variable_get instance_variable_set remove_instance_variable frozen?
                singleton_class singleton_methods]
             .to_h { |name| [name, Kernel.instance_method(name)] }.freeze
    MODULE = %i[name ancestors constants const_get public_instance_methods instance_method class_variables autoload?
                private_instance_methods protected_instance_methods const_defined? <=]
             .to_h { |name| [name, Module.instance_method(name)] }.freeze

    class << self
      def object(object, question, *arguments)
        KERNEL[question].bind_call(object, *arguments)
      end

      def of_module(mod, question, *arguments)
        MODULE[question].bind_call(mod, *arguments)
      end

      # The name by which a spec can reach a module, if there is one.
      def public_name(mod)
        @names ||= {}.compare_by_identity
        @names.fetch(mod) do
          name = of_module(mod, :name)
          (name if reachable?(name, mod)).tap { |found| @names[mod] = found unless ScratchDatabase.passing?(name) }
        end
      end

      # A module that the source opens through an alias, as in `module EM::Mongo`, goes by that path.
      def call_by(path, mod)
        (@names ||= {}.compare_by_identity)[mod] = path if reachable?(path, mod)
      end

      # Whether it is a class or a module with no name, and none of those that a program started with.
      def made?(object, given)
        Module === object && !public_name(object) && given.none? { |other| other.equal?(object) }
      end

      # Whether it has the methods that RSpec's matchers ask of an object.
      def ordinary?(object)
        Kernel === object || (defined?(Delegator) && Delegator === object)
      end

      # Whether its class has Ruby source for the method.
      def rewritten?(value, name)
        !of_module(object(value, :class), :instance_method, name).source_location.nil?
      end

      # The full name of a public constant of the modules, by the object that it holds.
      def objects_in_constants(modules)
        modules.select { |mod| public_name(mod) }.each_with_object({}.compare_by_identity) do |mod, names|
          loaded_constants(mod).each { |name, value| names[value] ||= "#{public_name(mod)}::#{name}" }
        end
      end

      # The value of a constant, or nil if it has none yet. Nothing is loaded for it.
      def loaded(path)
        path.split('::').reduce(Object) do |scope, part|
          break unless holds?(scope, part)

          scope.const_get(part, false)
        end
      end

      # Whether a constant has its value, which may be nil.
      def loaded?(path)
        outer, _, name = path.rpartition('::')
        holds?(loaded(outer), name)
      end

      # Each name and value. Ruby still lists an `autoload` whose file has loaded and not defined it.
      def loaded_constants(mod, names = of_module(mod, :constants, false))
        names = names.sort.reject { |name| of_module(mod, :autoload?, name) }
        names.select! { |name| of_module(mod, :const_defined?, name, false) }
        names.map { |name| [name, of_module(mod, :const_get, name, false)] }
      end

      # The variables that the modules have writers for, which the source need not name.
      def attributes(modules)
        holders = modules + modules.map { |mod| object(mod, :singleton_class) }
        writers = holders.flat_map { |holder| of_module(holder, :public_instance_methods, false) }.grep(/\A\w+=\z/)
        writers.uniq.map { |writer| "@#{writer[0..-2]}" } +
          modules.flat_map { |mod| of_module(mod, :class_variables, false) }
      end

      def forget_names
        @names = nil
      end

      def nearest_public_name(klass)
        of_module(klass, :ancestors).grep(Class).each { |ancestor| public_name(ancestor)&.then { |name| return name } }
      end

      private

      # A part of a path may be no constant's name, as in `self::Part`.
      def holds?(scope, name)
        Module === scope && !scope.autoload?(name) && scope.const_defined?(name, false)
      rescue NameError
        false
      end

      def reachable?(name, mod)
        return false if name.nil? || name.start_with?('#', 'WhenwithAgent')

        name.split('::').reduce(Object) do |scope, part|
          return false unless of_module(scope, :constants, false).include?(part.to_sym)

          of_module(scope, :const_get, part, false)
        end.equal?(mod)
      end
    end
  end
end
