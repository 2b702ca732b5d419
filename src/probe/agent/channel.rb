# frozen_string_literal: true

module WhenwithAgent
  # One stream of requests and one of replies, both as lines. It has one session at a time.
  class Channel
    DUPLICATE = 0
    FIRST_DESCRIPTOR = 217
    START = /\A(?:fork|resume (\d+))$/.freeze
    PRELOAD = /\Apreload (\S+)$/.freeze

    # The standard streams, and any further pipes that the process was given.
    def self.all
      pipes = ENV.delete('WHENWITH_CHANNELS').to_s.split.map { |number| IO.for_fd(number.to_i) }
      [$stdin, $stdout, *pipes].each_slice(2).map { |input, output| new(input, output) }.tap do
        pipes.each(&:close)
        $stdin.reopen(File::NULL)
        $stdout.reopen(File::NULL, 'w')
      end
    end

    def initialize(input, output)
      @requests = out_of_reach(input, 'rb')
      @replies = out_of_reach(output, 'wb').tap { |io| io.sync = true }
    end

    def gets
      @requests.gets
    end

    def reply(data)
      @replies.write(Wire.line(data))
    end

    # Tells when each session ends or is stopped. The block starts a new one, and gives its process id.
    # `preload` is called with each library that the sessions to come are to have.
    def serve(preload = nil)
      while (request = gets)
        preload&.call(request[PRELOAD, 1]) if PRELOAD.match?(request)
        next unless (asked = START.match(request))

        await(resumed(asked[1]) || yield, Process::WUNTRACED)
        reply(ended: true)
      end
    end

    private

    # Code that is handed a small number may take it for a file descriptor.
    def out_of_reach(stream, mode)
      IO.for_fd(stream.fcntl(DUPLICATE, FIRST_DESCRIPTOR), mode).tap { |io| io.close_on_exec = true }
    end

    # Leaves `$?` alone, which the next session would inherit and a real run of RSpec would not have.
    def await(*how)
      Process::Status.respond_to?(:wait) ? Process::Status.wait(*how) : Thread.new { Process.wait(*how) }.value
    end

    # A session that was stopped between two requests, unless it has died since.
    def resumed(id)
      id.to_i.tap { |pid| reply(pid: pid) } if id && !await(id.to_i, Process::WNOHANG)
    rescue Errno::ECHILD
      nil
    end
  end
end
