# frozen_string_literal: true

# Counts how many of the suite's calls one process makes in a second, with no sandbox, tracing or expectations.
# A call is a group's `subject`, with the `let`s that it needs. Groups with hooks or doubles are left out.

at_exit do
  now = -> { Process.clock_gettime(Process::CLOCK_MONOTONIC) }
  groups = RSpec.world.all_example_groups.select do |group|
    hooks = group.parent_groups.product(%i[before around after]).flat_map do |owner, kind|
      owner.hooks.send(:all_hooks_for, kind, :example).reject { |hook| hook.options.key?(:aggregate_failures) }
    end
    group.examples.any? && hooks.empty? && (group.new.subject || true)
  rescue StandardError, ScriptError, SystemExit
    false
  end
  started = now.call
  calls = 0
  calls += groups.each { |group| group.new.subject }.size while now.call - started < 2
  require 'json'
  File.write(ENV.fetch('FIGURES'), JSON.generate(rate: (calls / (now.call - started)).round))
end
