#!/usr/bin/env ruby
# frozen_string_literal: true

# Generates a suite for each installed Debian package that is named, and prints a row of figures for it.
# A folder in place of a package is taken as a project with no specs, and keeps those that it gets.

require 'fileutils'
require 'json'
require 'open3'
require 'optparse'
require 'tmpdir'

# A copy of an installed package, laid out as a project with no specs.
module Package
  GEM = %r{\A.*/rubygems-integration/[^/]+/gems/[^/]+/(?=lib/)}.freeze
  LOOSE = %r{\A/usr/lib/ruby/vendor_ruby/}.freeze

  def self.copy(name, project)
    files = files_of(name)
    root = files.filter_map { |path| path[GEM] }.first
    root ? FileUtils.cp_r("#{root}.", project) : copy_loose(files.grep(LOOSE), project)
    FileUtils.rm_rf(%w[spec test Gemfile Gemfile.lock .rspec].map { |own| File.join(project, own) })
  end

  def self.files_of(name)
    listing, status = Open3.capture2('dpkg-query', '--listfiles', name)
    raise "it is not installed: run `apt-get install #{name}`" unless status.success?

    listing.lines(chomp: true).select { |path| File.file?(path) }
  end

  def self.copy_loose(files, project)
    files.each do |path|
      target = File.join(project, 'lib', path.sub(LOOSE, ''))
      FileUtils.mkdir_p(File.dirname(target))
      FileUtils.cp(path, target)
    end
  end
end

# The memory of a process and all below it. Pages that forks share are counted once.
module Memory
  def self.peak_megabytes(waiter)
    peak = 0
    peak = [peak, kilobytes(waiter.pid)].max until waiter.join(0.5)
    peak / 1024
  end

  def self.kilobytes(pid)
    children = Dir.glob("/proc/#{pid}/task/*/children").flat_map { |list| File.read(list).split }
    File.read("/proc/#{pid}/smaps_rollup")[/^Pss:\s+(\d+)/, 1].to_i + children.sum { |child| kilobytes(child) }
  rescue SystemCallError
    0
  end
end

# The figures for one project.
class Measurement
  def initialize(project, whenwith:, seed:, mutants:)
    @project = project
    @whenwith = [whenwith, '-C', project, '--format', 'json']
    @seed = seed.to_s
    @mutants = mutants
  end

  def row
    summary, seconds, megabytes = generate
    suite = rspec('branch_coverage.rb', '--order', "rand:#{@seed}")
    { 'Examples' => suite['examples'], 'Failed' => suite['failed'], 'Branches' => suite['branches'],
      'Reached' => share(suite['reached'], suite['branches']), **mutants, 'Seconds' => seconds.round(1),
      'Peak MB' => megabytes, 'Executions/s' => (summary['executions'] / seconds).round,
      'Plain calls/s' => rspec('plain_loop.rb', '--dry-run')['rate'] }
  end

  private

  def generate
    started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    output = File.join(@project, 'generate.json')
    megabytes = Memory.peak_megabytes(Process.detach(spawn(*@whenwith, 'generate', '--seed', @seed, out: output)))
    seconds = Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
    report = JSON.parse(File.read(output))
    [report['summary'] || raise("generate did not start: #{report['diagnostics']}"), seconds, megabytes]
  end

  def mutants
    score = @mutants && JSON.parse(Open3.capture2(*@whenwith, 'review', '--mutants').first)['mutants']
    score ? { 'Mutants' => score['total'], 'Killed' => share(score['killed'], score['total']) } : {}
  end

  # Each observer is loaded ahead of RSpec, and writes its figures as RSpec ends.
  def rspec(observer, *arguments)
    figures = File.join(@project, "#{observer}.json")
    environment = { 'FIGURES' => figures, 'RUBYOPT' => "-W0 -r#{observer}", 'RUBYLIB' => __dir__,
                    'TZ' => 'Asia/Tokyo' }
    system(environment, 'rspec', *arguments, chdir: @project, out: File::NULL)
    JSON.parse(File.read(figures))
  end

  def share(part, whole)
    whole.zero? ? '-' : "#{(100.0 * part / whole).round(1)}%"
  end
end

options = { whenwith: File.expand_path('../target/release/whenwith', __dir__), seed: 1, mutants: true }
parser = OptionParser.new("Usage: #{$PROGRAM_NAME} [OPTIONS] ruby-NAME|FOLDER...")
parser.on('--whenwith PATH', 'The binary [default: target/release/whenwith]')
parser.on('--seed N', Integer)
parser.on('--[no-]mutants', 'Try every mutant, which takes longest [default: yes]')
packages = parser.parse(ARGV, into: options)
abort parser.help if packages.empty?
abort "#{options[:whenwith]} is missing: run `cargo build --release`" unless File.executable?(options[:whenwith])

$stdout.sync = true
columns = nil
packages.each do |name|
  Dir.mktmpdir('library') do |scratch|
    project = File.directory?(name) ? File.expand_path(name) : scratch.tap { Package.copy(name, scratch) }
    row = { 'Package' => File.basename(name), **Measurement.new(project, **options).row }
    puts "| #{(columns = row.keys).join(' | ')} |", "#{'|---' * columns.size}|" unless columns
    puts "| #{row.values_at(*columns).join(' | ')} |"
  end
rescue RuntimeError, SystemCallError, JSON::ParserError => e
  puts "| #{name} | not measured: #{e.message.lines.first.strip} |"
end
