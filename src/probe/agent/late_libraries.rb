# frozen_string_literal: true

module WhenwithAgent
  # Tells which large libraries a program has had to load, as each new fork would load them again.
  module LateLibraries
    LEAST_FILES = 12
    FEATURE = %r{\A[\w/.+-]+\z}.freeze

    class << self
      def install(project)
        @project = project
        Object.include(Requiring)
      end

      def take
        @features
      ensure
        @features = nil
      end

      def watch(feature, &requiring)
        return yield if @is_inside || !Guards.armed?

        before = $LOADED_FEATURES.size
        inside(&requiring).tap { note(feature, $LOADED_FEATURES.drop(before)) }
      end

      private

      def inside
        @is_inside = true
        yield
      ensure
        @is_inside = false
      end

      def note(feature, files)
        return unless files.size >= LEAST_FILES && String === feature && FEATURE.match?(feature)

        (@features ||= []) << feature if files.none? { |path| @project.own?(path) }
      end
    end

    # `autoload` calls it too.
    module Requiring
      private

      def require(feature)
        LateLibraries.watch(feature) { super }
      end
    end
  end
end
