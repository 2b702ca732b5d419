# frozen_string_literal: true

# RSpec passes a suite with no examples, and has no flag to say otherwise.
RSpec.configure { |config| config.fail_if_no_examples = true }
