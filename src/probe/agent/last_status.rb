# frozen_string_literal: true

module WhenwithAgent
  # A spec sets `$?` by running a command that only exits. No process may start in the sandbox, so there this stands
  # for what the command would have left.
  class LastStatus
    COMMAND = /\Aexit (\d{1,3})\z/.freeze

    # What `Process` answers meanwhile.
    module Asking
      def last_status
        $__status
      end
    end

    class << self
      # Gives what `system` would, or nil for any other command.
      def after(arguments)
        status = arguments.first[COMMAND, 1] if arguments.size == 1 && String === arguments.first
        return unless status

        take_over
        @pid = (@pid || Process.pid) + 1
        ($__status = new(@pid, status.to_i)).success?
      end

      def forget
        $__status = nil
      end

      private

      def take_over
        @take_over ||= Process.singleton_class.prepend(Asking).tap do
          alias $? $__status # rubocop:disable Style/SpecialGlobalVars
          alias $CHILD_STATUS $__status if global_variables.include?(:$CHILD_STATUS)
        end
      end
    end

    attr_reader :pid, :exitstatus

    def initialize(pid, exitstatus)
      @pid = pid
      @exitstatus = exitstatus
    end

    def success?
      exitstatus.zero?
    end

    def exited?
      true
    end

    %i[signaled? stopped? coredump?].each { |name| define_method(name) { false } }
    %i[termsig stopsig].each { |name| define_method(name) { nil } }
    %i[== & >>].each { |name| define_method(name) { |other| to_i.public_send(name, other) } }

    def to_i
      exitstatus << 8
    end

    def to_s
      "pid #{pid} exit #{exitstatus}"
    end

    def inspect
      "#<Process::Status: #{self}>"
    end
  end
end
