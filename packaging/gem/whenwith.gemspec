# frozen_string_literal: true

# scripts/build-gem puts the binary and the licence beside a copy of this file.
Gem::Specification.new do |spec|
  spec.name = 'whenwith'
  spec.version = IO.popen([File.join(__dir__, 'libexec/whenwith'), '--version'], &:read).split.last
  spec.summary = 'Writes RSpec suites for Ruby code by reading it, then running it in a sandbox'
  spec.authors = ['The whenwith contributors']
  spec.license = 'MIT'

  # With no OS version, so that one gem serves every macOS.
  spec.platform = Gem::Platform.new([Gem::Platform.local.cpu, Gem::Platform.local.os, nil])
  spec.required_ruby_version = '>= 2.7'

  spec.files = %w[LICENSE exe/whenwith libexec/whenwith]
  spec.bindir = 'exe'
  spec.executables = ['whenwith']
end
