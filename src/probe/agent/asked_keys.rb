# frozen_string_literal: true

module WhenwithAgent
  # The keys that another library looks for in a hash of the program's, and misses. No tap shows those.
  module AskedKeys
    MOST = 24

    class << self
      def watch(project, watched)
        @project = project
        @names = {}.compare_by_identity
        watched.each { |name, it| @names[it.extend(Asked)] = name if Hash === it && plain?(it) }
        @missed = []
      end

      def note(hash, key)
        return unless (String === key || Symbol === key) && @names&.key?(hash) && new?(hash, key)

        @missed << [hash, key] unless @project.own?(caller_locations(2, 1).first&.path)
      end

      # Each hash's name and key. One that is there by now is where the library keeps something of its own.
      def take
        missed = @names && @missed.reject { |hash, key| HAS_KEY.bind_call(hash, key) }
        missed&.map { |hash, key| [@names[hash], PortableValues.new(1).describe(key)] }
      ensure
        @names = nil
      end

      private

      def new?(hash, key)
        @missed.size < MOST && !HAS_KEY.bind_call(hash, key) &&
          @missed.none? { |other, known| other.equal?(hash) && known == key }
      end

      def plain?(hash)
        Reflect.object(hash, :class) == Hash && !hash.frozen?
      end
    end

    HAS_KEY = Hash.instance_method(:key?)

    # It has a name, so that `Marshal` can still copy the hash.
    module Asked
      %i[[] fetch key? has_key? include?].each do |name|
        define_method(name) do |*arguments, &block|
          AskedKeys.note(self, arguments.first)
          super(*arguments, &block)
        end
      end
    end
  end
end
