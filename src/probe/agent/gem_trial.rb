# frozen_string_literal: true

module WhenwithAgent
  # Tells whether a library brings what the project lacks. Nothing can be unloaded, so a guess is tried in a fork.
  module GemTrial
    class << self
      # A sign is a constant by each name that it may have, or a class and a method.
      def present?(sign)
        names, method = sign.split('#')
        names.split.any? do |name|
          Object.const_defined?(name) && (method.nil? || Object.const_get(name).method_defined?(method))
        rescue StandardError, ScriptError
          false
        end
      end

      # The block loads the feature, and raises if that does more than define.
      def brings?(feature, signs, &loading)
        return false unless lacking?(feature, signs)

        Process.wait2(fork { exit!(tried?(signs, &loading)) }).last.success?
      end

      private

      # Most names are Ruby's own or no library's, and are not worth a fork.
      def lacking?(feature, signs)
        return false if signs.all? { |sign| !sign.include?('#') && sign.split.any? { |name| Reflect.loaded?(name) } }

        _, path = $LOAD_PATH.resolve_feature_path(feature)
        path ? !$LOADED_FEATURES.include?(path) : AbsentFiles.in_a_gem?(feature)
      rescue LoadError
        AbsentFiles.in_a_gem?(feature)
      end

      def tried?(signs)
        missing = signs.reject { |sign| present?(sign) }
        yield if missing.any?
        missing.any? { |sign| present?(sign) }
      rescue Exception
        false
      end
    end
  end
end
