# frozen_string_literal: true

# The agent: what runs inside the project's own Ruby. It uses no gem but RSpec, and runs on Ruby 2.7 and later.
$VERBOSE = false
# Until RSpec has loaded, as collecting would take about a third of that time.
GC.disable
%w[wire channel reflect operands recorder literals values portable_values reader_list readers carver state glance
   snapshot route places warning_flags globals world errors baseline process_state machine observing offers learning
   parts run absent_files refusals accessors counters fillings kept_variables last_status runner load_order project
   facts generated frames asked_keys late_libraries suite boot server scratch_database scratch_migrations
   scratch_schema scratch_facts scratch_rows scratch_opening reader_traces support presets assignments misreadings way
   threads borrowed].each { |name| require_relative name }

$__w = WhenwithAgent::Recorder.new
$__m = -1
$__a = nil
settings = RubyVM::InstructionSequence.compile_file(ARGV.shift).eval
$__w.turn_hashes(false) if settings[:search]
# The constant `Rails` does not tell, as other gems open it and a program may stub it.
WhenwithAgent::IN_RAILS = !settings[:rails].nil?
WhenwithAgent::ROOT = settings[:root].b
%w[rails_server rails_database rails].each { |name| require_relative name } if settings[:rails]
# A name that the project keeps while it loads then fails the check.
$PROGRAM_NAME = settings[:search] ? 'rspec' : '/opt/ruby/bin/rspec'
WhenwithAgent::Server.new(settings).serve
