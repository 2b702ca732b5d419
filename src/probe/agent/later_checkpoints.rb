# frozen_string_literal: true

module WhenwithAgent
  # The part of `Checkpoints` for code that would run beside a call or after it.
  module LaterCheckpoints
    EVENT_LOOP = %i[run next_tick add_timer add_periodic_timer cancel_timer defer connect start_server].freeze
    CONNECTION = %i[send_data close_connection close_connection_after_writing start_tls].freeze

    private

    # With no loop running, these raise, or leave their work for the next spec that starts one.
    def guard_event_loop
      guard_all('EventMachine' => EVENT_LOOP) { |owner, name, _| Guards.block(owner, name) }
      connection = Reflect.loaded('EventMachine::Connection')
      return if connection.nil? || @installed[connection]

      @installed[connection] = true
      connection.prepend(wrappers('self', CONNECTION, proc { |owner, name| Guards.block(owner, name) }))
    end

    # `Timeout` makes a thread on its first call, which a stub would catch in whichever example comes first.
    def guard_threads
      guard_all('Thread' => %i[new start fork]) { |owner, name, _| Guards.block(owner, name) if from_project? }
      guard_all('Timeout' => %i[timeout]) { |owner, name, _| Guards.block(owner, name) if STAGE.stubs?(Thread) }
      ConditionVariable.prepend(Guards::Waiting)
      [Queue, SizedQueue].each { |kind| kind.prepend(Guards::Taking) }
    end

    # One runs after its example, when the stubs that kept its code from the outside are gone.
    def guard_finalizers
      guard_all('ObjectSpace' => %i[define_finalizer]) { |owner, name, _| Guards.block(owner, name) if from_project? }
    end
  end
end
