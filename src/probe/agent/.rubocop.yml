# The agent shares a process with code that it cannot trust.
inherit_from: ../../../.rubocop.yml

# `String === value` asks the class. `value.is_a?` would ask an object that may redefine it, or lack it.
Style/CaseEquality:
  Enabled: false

# Instrumented code reaches the recorder, the mutant and the carver from any scope, a BasicObject's included.
Style/GlobalVars:
  AllowedVariables: [$__w, $__m, $__a, $__status]

# Whatever the project raises is an outcome to report, `exit` and a stack overflow included.
Lint/RescueException:
  Enabled: false

# A blocked effect must pass the project's own `rescue`.
Lint/InheritException:
  Enabled: false

# The agent adds no method to the values that it reads, so it dispatches on their kinds with `case`,
# and asks each question through `Reflect`. Both count here.
Metrics/AbcSize:
  Max: 21

Metrics/CyclomaticComplexity:
  Max: 11

Metrics/PerceivedComplexity:
  Max: 10
