# What a team might tell whenwith about a billing app. It uses every hook but `context_word`.
build:
  Invoice: ["Invoice.new(total: 1_200, currency: 'EUR')", deeper]
  $iban: ["'DE89370400440532013000'"]

stub:
  Bank#transfer: ["Receipt.new(id: 1)", "raise Bank::Declined"]

wording:
  status.overdue: "%{deeper} by the bank's calendar"
  status.void:
    description: the invoice was withdrawn
    phrase: a withdrawn invoice

order:
  status: [paid, deeper, void]

terminal: [void]

spec_path:
  lib/billing/*.rb: spec/units/*_spec.rb

skip: ["Billing::Legacy::*", "Billing::Import#run!"]
