# An enum at the top of a `describe` reads as a list:
#
#   context 'when plan is free'
#   context 'and plan is team'
#
# Every other context keeps the word that deeper tiers give it.
context_word:
  enum:
    top: [when, and]
  sequential:
    top: [when, and]
