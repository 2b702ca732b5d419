# frozen_string_literal: true

module WhenwithAgent
  # A memo that was filled from `ENV` reads it no more here, but under RSpec it does for whichever example comes first.
  # So each use counts as a reading, and no program may set what the memo would keep.
  module KeptVariables
    class << self
      def all
        @all ||= []
      end

      def read(variables)
        @read&.concat(variables.grep(String))
        Guards.note('env')
      end

      # The block makes the first call of the module's method.
      def watch(owner, name)
        @read = []
        yield
        mark(Object.const_get(owner).singleton_class, name, @read.uniq) if @read.any?
      ensure
        @read = nil
      end

      def use(variables)
        read(variables)
        Guards.note('host') if Hash === ENV && variables.any? { |variable| ENV.key?(variable) }
      end

      private

      def mark(methods, name, variables)
        all.concat(variables)
        marked = Module.new do
          define_method(name) { |*arguments, &block| KeptVariables.use(variables).then { super(*arguments, &block) } }
          ruby2_keywords name
        end
        marked.send(:private, name) unless methods.public_method_defined?(name)
        methods.prepend(marked)
      end
    end
  end
end
