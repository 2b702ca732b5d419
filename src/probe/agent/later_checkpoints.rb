# frozen_string_literal: true

module WhenwithAgent
  # The part of `Checkpoints` for code that would run beside a call or after it.
  module LaterCheckpoints
    private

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
