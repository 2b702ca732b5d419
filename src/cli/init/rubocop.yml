require: rubocop-rspec

# Nested contexts read as one sentence.
RSpec/ContextWording:
  Prefixes: [when, with, without, and, but]
RSpec/NestedGroups:
  Max: 7

# A spec is as long as the behaviour that it describes.
Metrics/BlockLength:
  Enabled: false
RSpec/ExampleLength:
  Enabled: false
RSpec/MultipleMemoizedHelpers:
  Enabled: false
