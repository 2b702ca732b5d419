# frozen_string_literal: true

module BikeHire
  # A customer, with credit in cents.
  class Rider
    class NoCredit < StandardError; end

    attr_reader :credit

    def initialize(credit: 0)
      @credit = credit
    end

    def pay(amount)
      raise NoCredit, "#{amount - credit} short" if amount > credit

      @credit -= amount
    end
  end
end
