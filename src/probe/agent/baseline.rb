# frozen_string_literal: true

module WhenwithAgent
  # How a call ends with no mutant on. Reading objects costs more than most calls, and most mutants leave them as they
  # are, so those are not read again.
  class Baseline
    attr_accessor :folder_name

    # `gates` has, for each mutant, a goal that every run which reaches it has met.
    def initialize(gates)
      @gates = gates
    end

    # `read` has the recorder's keys for what the readers met.
    def keep(imprint, read)
      @imprint = imprint
      @read = read
    end

    def forget
      @imprint = nil
    end

    # The block gives the imprint of the mutant's run. A mutant in a reader shows though the objects are the same.
    def unchanged?(mutant)
      key = @gates[mutant] * 2
      return false if @imprint.nil? || @read.key?(key) || @read.key?(key + 1)

      imprint = yield
      !imprint.nil? && @imprint.same?(imprint)
    end
  end
end
