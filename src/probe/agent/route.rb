# frozen_string_literal: true

module WhenwithAgent
  # How a spec can name an object that a module keeps alive: by constants and public readers alone.
  module Route
    class << self
      # Such as `Shop.config`, or nil.
      def source(slot)
        way_back(slot) unless private?(slot.root, slot.route&.first)
      end

      # The same, or one through a private constant, which a spec names only to put its object back.
      def way_back(slot)
        root = Reflect.public_name(slot.root)
        return unless root && slot.route

        source = slot.route.map { |name| step(slot.root, name) }.join
        root + source if slot.route.reduce(slot.root) { |holder, name| follow(holder, name) }.equal?(slot.holder)
      rescue StandardError
        nil
      end

      # Those of what holds the slot's object, the nearest first.
      def around(slot)
        routes = (0...slot.route.to_a.size).map { |size| slot.route.first(size) }.reverse
        routes.filter_map do |route|
          source(Snapshot::Slot.new(route.reduce(slot.root) { |at, name| follow(at, name) }, nil, slot.root, route))
        rescue StandardError
          next
        end
      end

      def leads_to?(source, holder)
        SCOPE.eval(source).equal?(holder)
      rescue Errors::Failure
        false
      end

      def assignable?(root, route)
        *way, last = route
        last&.start_with?('@') && way.reduce(root) { |at, name| follow(at, name) }.respond_to?("#{reader(last)}=")
      rescue StandardError
        false
      end

      def reader(variable)
        variable == :@singleton__instance__ ? 'instance' : variable.to_s.delete('@')
      end

      private

      def step(root, name)
        return ".#{reader(name)}" if name.start_with?('@')

        private?(root, name) ? ".const_get(:#{name})" : "::#{name}"
      end

      def private?(root, name)
        name && !name.start_with?('@') && !Reflect.of_module(root, :constants, false).include?(name)
      end

      # Only some versions of `OpenStruct` give out their table.
      def follow(holder, name)
        return if name == State::OPEN_TABLE && State.open?(holder)

        name.start_with?('@') ? holder.public_send(reader(name)) : holder.const_get(name, false)
      end
    end
  end
end
