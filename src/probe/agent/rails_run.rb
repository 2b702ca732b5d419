# frozen_string_literal: true

module WhenwithAgent
  # Runs each program in a transaction. In the second world the ids, the sequences and the time of the set-up differ,
  # and the seeds are gone, so that nothing which depends on them is pinned.
  module RailsRun
    class << self
      attr_reader :facts, :state, :project, :subjects
      attr_accessor :references, :earlier, :stamping, :keeps_seeds

      def install(project, subjects)
        @columns = {}
        @project = project
        @subjects = subjects
        RailsHooks.install
        @emptying = RailsIds.spread if RailsDatabase.sqlite?
        [RailsFixtures, RailsMaker, RailsJournal, RailsMould, RailsCache].each(&:install)
        RailsRequests.install(RailsApp.settings[:methods])
        @facts = explore(RailsDatabase.models.select { |model| project.module?(model) }, subjects)
      end

      def record?(object)
        RailsDatabase.used? && ActiveRecord::Base === object
      end

      def columns(model)
        @columns[model] ||= (model.column_names - RailsModels.managed(model)).grep(/\A[a-z]\w*\z/)
      end

      def isolated(variant)
        RailsDatabase.rolled_back do
          RailsDatabase.driver.execute_batch2(other_world) if variant == 1 && @emptying
          RailsFixtures.load
          RailsJournal.start(variant)
          RailsEffects.jobs.clear
          RailsRequests.reset
          yield
        ensure
          @references = nil
        end
      end

      # Runs the project's code as a program would. It raises if the code met a guard.
      def trial(&block)
        World.enter(0)
        Guards.arm
        result = isolated(0, &block)
        Guards.effects.empty? ? result : raise(Guards::Blocked, "it calls #{Guards.effects.first.join('.')}")
      ensure
        Guards.disarm
        @state&.reset
      end

      # Comparing the global state costs more than most calls, so it is done only inside this block.
      def watching
        @watching = true
        yield
      ensure
        @watching = false
      end

      def watching?
        @watching
      end

      private

      def other_world
        keeps_seeds ? RailsIds::OTHER_IDS : RailsIds::OTHER_IDS + @emptying
      end

      def explore(models, subjects)
        queue = queue_for_tests
        @state = RailsState.new(@project)
        RailsEffects.install(models)
        factories = RailsFactories.new(models)
        described = RailsModels.new(@project, factories, RailsScope.new(subjects, factories).of(models)).to_a
        { models: described, factories: factories.written, resets: @state.lines, queue: queue,
          routes: RailsRoutes.new(@project, models).to_a, devise: RailsRequests.devise, lodgers: lodgers, **tooling }
      end

      def lodgers
        @project.modules.filter_map { |mod| Reflect.public_name(mod) }.select { |it| RailsHazards.file_to_load(it) }
      end

      def tooling
        is_cleaned = RSpec.configuration.try(:use_transactional_fixtures) || defined?(DatabaseCleaner)
        { server: RailsDatabase.used? && !RailsDatabase.sqlite?, transactions: RailsDatabase.used? && !is_cleaned,
          factory_bot: !defined?(FactoryBot).nil?, finds_factories: !defined?(FactoryBotRails).nil?,
          fixtures: RailsFixtures.used?, own_maker: RailsMaker.own? }
      end

      # The queue that specs must replace with the test queue, if any.
      def queue_for_tests
        adapter = ActiveJob::Base.queue_adapter.class.name if defined?(ActiveJob::Base)
        return if adapter.nil? || adapter.end_with?('::TestAdapter')

        ActiveJob::Base.queue_adapter = :test
        adapter.end_with?('::InlineAdapter') ? 'inline' : 'other'
      end
    end
  end
end
