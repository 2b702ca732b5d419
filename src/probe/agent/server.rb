# frozen_string_literal: true

module WhenwithAgent
  # Loads the project once, then forks a session for each request to do so. Requests and replies are lines.
  class Server
    include Boot

    SESSION_CPU_SECONDS = 600

    def initialize(settings)
      @settings = settings
      @channels = Channel.all
      @channel = @channels.first
    end

    def serve
      boot
      @channels.one? ? @channel.serve(@runner&.method(:preload)) { start(0) } : serve_all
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

    def session(at)
      @channel = @channels[at]
      confine
      reply(pid: Process.pid)
      while (count = @channel.gets.to_i).positive?
        @runner&.tidy
        Array.new(count) { @channel.gets.chomp.force_encoding(Encoding::UTF_8) }.each { |line| reply(answer(line)) }
      end
    ensure
      exit!(0)
    end

    def confine
      Process.setrlimit(:CPU, [SESSION_CPU_SECONDS, Process.getrlimit(:CPU).last].min)
      @runner&.limit_growth
      Input.lay_bait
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
