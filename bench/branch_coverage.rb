# frozen_string_literal: true

# Counts the branches under lib that a run of RSpec takes, by Ruby's own Coverage.

require 'coverage'

Coverage.start(branches: true)
sources = Dir.glob('lib/**/*.rb').map { |path| File.realpath(path) }

at_exit do
  # A file that no spec loads is compiled but not run, so that its branches count as missed.
  (sources - Coverage.peek_result.keys).each do |path|
    catch(:compiled) { TracePoint.new(:script_compiled) { throw :compiled }.enable { load path } }
  rescue SyntaxError
    next
  end
  counts = Coverage.result.slice(*sources).values.flat_map { |file| file[:branches].values.flat_map(&:values) }
  require 'json'
  examples = RSpec.world.all_examples
  figures = { examples: examples.size, failed: examples.count { |example| example.execution_result.status != :passed },
              branches: counts.size, reached: counts.count(&:positive?) }
  File.write(ENV.fetch('FIGURES'), JSON.generate(figures))
end
