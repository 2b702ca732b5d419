# frozen_string_literal: true

module BikeHire
  # An electric bike, which is either docked or hired.
  class Bike
    LOW_CHARGE = 20

    attr_reader :charge, :status

    def initialize(charge: 100)
      @charge = charge
      @status = :docked
    end

    def flat?
      charge < LOW_CHARGE
    end

    def hire!
      raise ArgumentError, 'the bike is already out' if status == :hired

      @status = :hired
    end
  end
end
