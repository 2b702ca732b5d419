AllCops:
  TargetRubyVersion: 2.7
  NewCops: disable
  SuggestExtensions: false
  Exclude:
    - dist/**/*
    - target/**/*
    # Awkward on purpose.
    - '**/fixtures/**/*'
