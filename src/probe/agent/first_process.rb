# frozen_string_literal: true

module WhenwithAgent
  # Under `rspec`, one process loads the project and runs its examples. Here a fork runs them, and code that watches
  # for one must not notice.
  module FirstProcess
    PID = Process.pid
    IDS = { pid: PID, ppid: Process.ppid }.freeze

    def self.install(project)
      Process.singleton_class.prepend(Module.new do
        IDS.each do |name, id|
          define_method(name) do
            asker = caller_locations(1, 2).find { |frame| !frame.path.start_with?(__dir__) }
            project.own?(asker&.path) ? id : super()
          end
        end
      end)
    end
  end
end
