# frozen_string_literal: true

module WhenwithAgent
  # The way to an error, the innermost place first.
  module Frames
    LINE = /\A(.+?):(\d+):in [`'](?:.*[ #.])?(.+)'\z/.freeze
    Frame = Struct.new(:path, :lineno, :base_label)

    # An autoloader raises its `NameError` with a backtrace of its own, and that is only text.
    def self.of(error)
      return error.backtrace_locations || [] unless NameError === error && error.backtrace_locations.nil?

      lines = (error.backtrace || []).filter_map { |line| LINE.match(line) }
      lines.map { |line| Frame.new(line[1], line[2].to_i, line[3]) }
    end
  end
end
