# frozen_string_literal: true

require_relative 'bike_hire/bike'
require_relative 'bike_hire/dock'
require_relative 'bike_hire/rider'
require_relative 'bike_hire/tariff'
