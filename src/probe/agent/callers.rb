# frozen_string_literal: true

module WhenwithAgent
  # Whose code has come to a checkpoint.
  module Callers
    private

    def from_project?
      @project.own?(calling_path)
    end

    def from_spec?
      calling_path.to_s.end_with?('_spec.rb')
    end

    def from_rspec?
      calling_path.then { |path| !@project.own?(path) && path.to_s.match?(%r{/rspec/(core|matchers)/}) }
    end

    def calling_path
      caller_locations(2, 8).find { |place| !place.path.start_with?(__dir__) }&.path
    end
  end
end
