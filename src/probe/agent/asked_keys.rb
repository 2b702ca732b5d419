# frozen_string_literal: true

module WhenwithAgent
  # The keys that another library looks for in a hash of the program's, and misses. No tap shows those.
  module AskedKeys
    MOST = 24

    class << self
      # Gives the list that will have each hash's name and key.
      def watch(project, watched)
        @project = project
        @names = {}.compare_by_identity
        watched.each { |name, it| @names[it.extend(Asked)] = name if Hash === it && plain?(it) }
        @missed = []
      end

      def note(hash, key)
        return unless (String === key || Symbol === key) && @names.key?(hash) && @missed.size < MOST
        return if @project.own?(caller_locations(2, 1).first&.path) || HAS_KEY.bind_call(hash, key)

        [@names[hash], Values.new(1).describe(key)].then { |pair| @missed << pair unless @missed.include?(pair) }
      end

      private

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
