# frozen_string_literal: true

module WhenwithAgent
  # How a spec can name an object that a module keeps alive: by constants and public readers alone.
  module Route
    class << self
      # Such as `Shop.config`, or nil.
      def source(slot)
        root = Reflect.public_name(slot.root)
        return unless root && slot.route

        source = slot.route.map { |name| name.start_with?('@') ? ".#{reader(name)}" : "::#{name}" }.join
        root + source if slot.route.reduce(slot.root) { |holder, name| follow(holder, name) }.equal?(slot.holder)
      rescue StandardError
        nil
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

      def follow(holder, name)
        name.start_with?('@') ? holder.public_send(reader(name)) : holder.const_get(name, false)
      end
    end
  end
end
