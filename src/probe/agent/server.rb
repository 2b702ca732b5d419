# frozen_string_literal: true

module WhenwithAgent
  # Loads the project once, then forks a session for each request to do so. Requests and replies are lines.
  class Server
    SESSION_CPU_SECONDS = 600
    # Those that need Ruby's libraries, of which the bundle must first choose the versions.
    PARTS = %w[file_access checkpoints guards folder stage mocks keys method_lists imprint].freeze

    def initialize(settings)
      @settings = settings
      @channels = Channel.all
      @channel = @channels.first
    end

    def serve
      boot
      @channels.one? ? @channel.serve { start(0) } : serve_all
    ensure
      exit!(0)
    end

    private

    # Only the main thread forks, as a session needs what the boot has left in that thread.
    def serve_all
      wanted = Queue.new
      @channels.each_with_index do |channel, at|
        Thread.new do
          channel.serve { Queue.new.tap { |answer| wanted << [at, answer] }.pop }
        ensure
          exit!(0)
        end
      end
      loop { wanted.pop.then { |at, answer| answer << start(at) } }
    end

    def start(at)
      fork { session(at) }
    end

    def reply(data)
      @channel.reply(data)
    end

    def boot
      prepare
      MethodLists.install(@project, @settings[:search]) if own_examples? && !@settings[:rails]
      @project.load_helper
      Guards.install(@project)
      announce(@settings[:sources] ? explore : {})
      Keys.install(@settings[:search])
      $stdin = Guards::Input.new
      # An object is written to until it has outlived three collections, and each fork would copy its page.
      [true, false, false].each { |is_full| GC.start(full_mark: is_full) }
    rescue Exception => e
      give_up(e)
    end

    # A search or a check, and no run of the user's specs.
    def own_examples?
      @settings[:search] || !@settings[:sources]
    end

    def announce(facts)
      reply(facts)
    end

    def give_up(error)
      place = error.backtrace&.find { |line| line.start_with?(@settings[:root]) }
      reply(fatal: [@stage, "#{error.message.strip[0, 1500]} (#{error.class})", place])
      exit!(1)
    end

    def prepare
      @stage = 'bundler'
      require_relative 'bundle' if @settings[:bundler]
      @stage = 'rspec'
      %w[rspec/core rspec/expectations rspec/mocks].each { |feature| require feature }
      @stage = 'helper'
      GC.enable
      %w[stringio fileutils tmpdir socket].each { |feature| require feature }
      # It gets its guards only if it is loaded before them. Specs are checked without it, as they would run.
      require 'objspace' if @settings[:search]
      PARTS.each { |name| require_relative name }
      @project = Project.new(@settings)
      @project.instrument(@settings[:sources]) if @settings[:sources]
    end

    def explore
      @project.load_files
      Guards.install(@project)
      return Facts.new(@project).to_h unless @settings[:search]

      Guards.forbid(@settings[:stubbed])
      [World, Machine].each { |part| part.install(@project) }
      warm_up
      @runner = Runner.new(@project, @settings)
      Facts.new(@project).to_h
    end

    # Fills what the project fills on first use, so that no session pays for it or is blamed for it.
    def warm_up
      World.enter(0)
      @settings[:warm_up].each { |owner, name| Runner.attempt { Object.const_get(owner).__send__(name) } }
    end

    def session(at)
      @channel = @channels[at]
      Process.setrlimit(:CPU, [SESSION_CPU_SECONDS, Process.getrlimit(:CPU).last].min)
      @runner&.limit_growth
      reply(pid: Process.pid)
      while (count = @channel.gets.to_i).positive?
        @runner&.tidy
        Array.new(count) { @channel.gets.chomp.force_encoding(Encoding::UTF_8) }.each { |line| reply(answer(line)) }
      end
    ensure
      exit!(0)
    end

    def answer(line)
      mode, mutant, variant, source = line.split("\t", 4)
      source = source.tr("\x01", "\n")
      return SCOPE.eval(source).then { |specs, options| Suite.new(specs, options).call } if mode == 'suite'

      @runner.run(mode, mutant.to_i, variant.to_i, source)
    rescue SyntaxError
      { stopped: 'syntax' }
    end
  end
end
