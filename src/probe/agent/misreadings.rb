# frozen_string_literal: true

module WhenwithAgent
  # Tells which attributes a failed `have_attributes` found to differ, so that a draft need lose only those.
  module Misreadings
    class << self
      attr_writer :names

      def install
        RSpec::Matchers::BuiltIn::HaveAttributes.prepend(self)
      end

      # Those of the outermost matcher, which is the last to fail.
      def take
        @names.to_a
      ensure
        @names = nil
      end
    end

    def matches?(object)
      super.tap do |is_matched|
        next if is_matched || respond_to_failed

        Misreadings.names = expected.reject { |name, value| values_match?(value, actual[name]) }.keys
      end
    end
  end
end
