# frozen_string_literal: true

module WhenwithAgent
  # The support files that are not yet on disk. Each is a path and its text.
  module Support
    # A line of a helper that requires all that the folder holds.
    GLOB = /^[^#\n]*support.*\*/.freeze

    class << self
      # Each loads when it would from disk. What it brings in could else stand in for a `require` that a spec lacks.
      def offer(files)
        return if files.empty?
        return load_all(files) if IN_RAILS || Dir['spec/*helper.rb'].any? { |path| File.binread(path).match?(GLOB) }

        @waiting = files
        Object.include(Requiring)
      end

      def load_waiting(feature)
        load_all(@waiting.select { |path, _| path == "spec/#{feature}.rb" })
      end

      # A later `require` of one of these finds it loaded.
      def load_all(files)
        files.each do |path, text|
          feature = path.delete_prefix('spec/')
          next if $LOADED_FEATURES.include?(File.expand_path(path)) || !IN_RAILS && $LOADED_FEATURES.include?(feature)

          $LOADED_FEATURES << feature
          Suite.evaluate(text, File.expand_path(path))
        end
      end
    end

    # Stands before Ruby's own.
    module Requiring
      private

      def require(feature)
        Support.load_waiting(feature)
        super
      end
    end
  end
end
