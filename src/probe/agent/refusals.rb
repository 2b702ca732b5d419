# frozen_string_literal: true

module WhenwithAgent
  # Records as an effect each refusal by the system, rescued or not. Whether a call is refused depends on the sandbox,
  # the user and the terminal, so the code would go another way under a spec.
  module Refusals
    ERRORS = [Errno::EACCES, Errno::EPERM, Errno::ENOTTY, Errno::ENOSYS].freeze
    # Where a stub raises.
    STUBBING = %w[stage.rb mocks.rb].map { |name| File.join(__dir__, name) }.freeze

    def self.install(errors)
      TracePoint.trace(:raise) do |at|
        error = at.raised_exception
        next unless Guards.armed? && ERRORS.any? { |kind| kind === error }

        place = error.backtrace_locations&.first
        next if STUBBING.include?(place&.path) || Guards.unarmed { errors.raised_on_purpose?(error) }

        Guards.record('kernel', place.base_label)
      end
    end
  end
end
