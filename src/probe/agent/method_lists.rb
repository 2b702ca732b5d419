# frozen_string_literal: true

module WhenwithAgent
  # Ruby lists methods and constants in an order that depends on what else is loaded, and which methods every object has
  # depends on that too. The search and the check are made to disagree on both, so that a spec pins neither.
  module MethodLists
    OF_MODULES = %i[instance_methods public_instance_methods protected_instance_methods private_instance_methods
                    constants].freeze
    OF_OBJECTS = %i[methods public_methods protected_methods private_methods singleton_methods].freeze
    # A library may make such a list for the project, and hand on its order.
    MAX_DEPTH = 3

    class << self
      def install(project, is_search)
        return arrange(project, &:sort) if is_search

        %i[public protected private].each { |who| Kernel.send(who, Kernel.define_method("whenwith_#{who}") { nil }) }
        arrange(project) { |names| names.sort.reverse }
      end

      private

      def arrange(project, &order)
        Module.prepend(ordered(project, OF_MODULES, order))
        Object.include(ordered(project, OF_OBJECTS, order))
      end

      def ordered(project, names, order)
        names.each_with_object(Module.new) do |name, mod|
          mod.define_method(name) do |*arguments|
            is_for_project = caller_locations(1, MAX_DEPTH).any? { |frame| project.own?(frame.path) }
            is_for_project ? order.call(super(*arguments)) : super(*arguments)
          end
        end
      end
    end
  end
end
