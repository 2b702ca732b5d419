# frozen_string_literal: true

module WhenwithAgent
  # Under `rspec`, one process loads the project and runs its examples. Here a fork runs them, and code that watches
  # for one must not notice.
  module FirstProcess
    PID = Process.pid

    def self.install(project)
      Process.singleton_class.prepend(Module.new do
        define_method(:pid) do
          asker = caller_locations(1, 2).find { |frame| !frame.path.start_with?(__dir__) }
          project.own?(asker&.path) ? PID : super()
        end
      end)
    end
  end
end
