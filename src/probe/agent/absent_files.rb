# frozen_string_literal: true

module WhenwithAgent
  # Makes a `require` fail quickly. RubyGems would look into every installed gem for the file, and the error would
  # look for a like name in all of Ruby's library.
  module AbsentFiles
    class << self
      def install
        Gem.singleton_class.prepend(self) if defined?(Gem.try_activate)
        DidYouMean.correct_error(LoadError, DidYouMean::NullChecker) if defined?(DidYouMean.correct_error)
      end

      def in_a_gem?(path)
        folders.fetch(head(path), []).any? do |folder|
          Gem.suffixes.any? { |suffix| File.file?("#{folder}/#{path}#{suffix}") }
        end
      end

      private

      def head(path)
        path.b[%r{\A[^/.]*}]
      end

      # The gems' folders, by the start of each name in them.
      def folders
        @folders ||= Gem::Specification.stubs.flat_map(&:full_require_paths).each_with_object({}) do |folder, found|
          Dir.each_child(folder) { |name| (found[head(name)] ||= []) << folder }
        rescue SystemCallError
          next
        end
      end
    end

    def try_activate(path)
      Guards.armed? ? Guards.unarmed { AbsentFiles.in_a_gem?(path) && super } : super
    end
  end
end
