# frozen_string_literal: true

# Sets the project's bundle up, and leaves its lockfile alone.
require 'bundler'
Bundler::Definition.no_lock = true
require 'bundler/setup'
