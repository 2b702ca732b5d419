- id: whenwith-check
  name: whenwith generate --check
  description: Fails if staged Ruby code lacks contexts in its spec. Writes nothing.
  entry: whenwith generate --staged --check
  language: rust
  types: [ruby]
  pass_filenames: false

- id: whenwith-review
  name: whenwith review
  description: Checks the structure and wording of staged specs.
  entry: whenwith review
  language: rust
  files: _spec\.rb$
  require_serial: true
