# frozen_string_literal: true

module WhenwithAgent
  # The part of `Server` that loads the project, and tells what that showed.
  module Boot
    # Those that need Ruby's libraries, of which the bundle must first choose the versions.
    PARTS = %w[file_access checkpoints guards input folder hearing narrow_stubs stage mocks keys method_lists
               imprint first_process checkout].freeze

    private

    def boot
      prepare
      unsettle if own_examples? && !@settings[:rails]
      @project.load_helper
      Guards.install(@project)
      announce(@settings[:sources] ? explore : {})
      Keys.install(@settings[:search])
      Input.install
      # An object is written to until it has outlived three collections, and each fork would copy its page.
      [true, false, false].each { |is_full| GC.start(full_mark: is_full) }
    rescue Exception => e
      give_up(e)
    end

    # A search or a check, and no run of the user's specs.
    def own_examples?
      @settings[:search] || !@settings[:sources]
    end

    # Before the project can keep what differs between machines.
    def unsettle
      MethodLists.install(@project, @settings[:search])
      FirstProcess.install(@project)
      Machine.hide_names if @settings[:search]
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
      load_rspec
      @stage = 'helper'
      %w[stringio etc fileutils tmpdir socket].each { |feature| require feature }
      # It gets its guards only if it is loaded before them. Specs are checked without it, as they would run.
      require 'objspace' if @settings[:search]
      PARTS.each { |name| require_relative name }
      Input.lay_bait
      look_up_names
      @project = Project.new(@settings)
      @project.instrument(@settings[:sources]) if @settings[:sources]
    end

    # The C library first asks a daemon, through a socket. Once that is refused it does without, so a database's
    # driver that looks up the user or its port as a spec loads it is not taken for an attempt on the network.
    def look_up_names
      [-> { Etc.getpwuid }, -> { Etc.getgrgid }, -> { Socket.getservbyname('http') }].each do |lookup|
        lookup.call
      rescue ArgumentError, SocketError
        next
      end
    end

    def load_rspec
      @stage = 'bundler'
      require_relative 'bundle' if @settings[:bundler]
      @stage = 'rspec'
      require 'rspec/core'
    end

    def explore
      @project.load_files
      Guards.install(@project)
      return Facts.new(@project).to_h unless @settings[:search]

      Guards.forbid(@settings[:stubbed])
      scratch = @settings[:rails] ? {} : ScratchDatabase.install(@project)
      [World, Machine].each { |part| part.install(@project) }
      Checkout.install(@project.root)
      warm_up
      @runner = Runner.new(@project, @settings)
      Facts.new(@project, @settings[:tested]).to_h.merge(from_state, scratch)
    end

    def from_state
      return Presets.new(@settings, []).to_h if @settings[:rails]

      @runner.looking { |slots| Presets.new(@settings, slots).to_h.merge(places: Places.new(@project, slots).to_a) }
    end

    # Fills what the project fills on first use, so that no session pays for it or is blamed for it.
    def warm_up
      World.enter(0)
      @settings[:warm_up].each do |owner, name|
        filling = proc { Runner.attempt { Object.const_get(owner).__send__(name) } }
        @settings[:rails] ? filling.call : KeptVariables.watch(owner, name, &filling)
      end
    end
  end
end
