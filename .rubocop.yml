AllCops:
  TargetRubyVersion: 2.7
  NewCops: disable
  SuggestExtensions: false
  Exclude:
    - dist/**/*
    - target/**/*
    # Awkward on purpose.
    - 'tests/fixtures/{instrumented,projects,skeleton}/**/*'

# The sample application is laid out as Rails' generators would lay it out.
Style/Documentation:
  Exclude:
    - tests/fixtures/shop/**/*

Metrics/BlockLength:
  Exclude:
    - tests/fixtures/shop/db/schema.rb
