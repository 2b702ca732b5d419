# frozen_string_literal: true

module BikeHire
  # What a ride costs, in cents.
  module Tariff
    FREE_MINUTES = 30

    def self.fare(plan, minutes)
      raise ArgumentError, 'minutes must not be negative' if minutes.negative?

      case plan
      when :casual then 100 + (minutes * 15)
      when :member then minutes > FREE_MINUTES ? (minutes - FREE_MINUTES) * 10 : 0
      else raise ArgumentError, "unknown plan: #{plan}"
      end
    end
  end
end
