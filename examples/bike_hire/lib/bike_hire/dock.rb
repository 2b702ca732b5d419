# frozen_string_literal: true

module BikeHire
  # A stand that holds one bike, or none.
  class Dock
    DEPOSIT = 500

    attr_reader :bike

    def initialize(bike: nil)
      @bike = bike
    end

    def release(rider)
      return :empty unless bike
      return :charging if bike.flat?

      if rider.credit >= DEPOSIT
        rider.pay(DEPOSIT)
        bike.hire!
        :released
      else
        :declined
      end
    end
  end
end
