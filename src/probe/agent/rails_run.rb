# frozen_string_literal: true

module WhenwithAgent
  # Runs each program in a transaction, and shows records by their columns. In the second world the ids, the sequences
  # and the time of the set-up differ, and the seeds are gone, so that nothing which depends on them is pinned.
  module RailsRun
    STEPS_PER_STATEMENT = 12
    FIRST_ID = 1000
    FRAMEWORK = %r{/(action_?\w+|active_?(support|record|model|job)|mail|i18n|tzinfo|sprockets|zeitwerk|railties)[-/.]}.freeze

    # A program's transaction, and what is read before and after its call.
    module Running
      def call(program)
        RailsRun.isolated(@variant) { super(-> { set_up(program) }) }
      end

      private

      def set_up(program)
        RailsRun.earlier = @variant == 1
        program.call.tap do |watched, _|
          RailsRun.references = RailsRun.references_to(watched)
          @parents = RailsRun.parents_of(watched) if @mode == 'observe'
          @effects = RailsEffects.new(watched) if @mode == 'observe'
        end
      ensure
        RailsRun.earlier = false
        Guards.notes.reject! { |note| %w[now today].include?(note) }
      end

      # The work of the set-up depends on what is cached, so only the call's is counted.
      def attempt(target)
        before = $__w.steps - (RailsCache.statements * STEPS_PER_STATEMENT)
        super
        @work = before - $__w.steps + (RailsCache.statements * STEPS_PER_STATEMENT)
      end

      def end_run
        RailsRun.state.reset
        super
        @reply[:steps] = @work || 0
      end

      def observe
        super
        @reply[:readings] += @effects.readings
        return if @reply[:error]

        @reply[:readings].unshift(*RailsRequests.readings(@watched)) if RailsRequests.session
        return @reply[:result] = nil if RailsRequests.session

        RailsRun.references = RailsRun.parents_of(@watched).select { |key, path| @parents[key] == path }.merge(RailsRun.references)
        @reply[:result] = [@tools.readers.values(0).describe(@result)]
      end

      def watch
        @watched.each_with_object(super) do |(name, object), seen|
          seen[[name, 'errors.full_messages']] = [Readers::STATE, Values.new(20).describe(object.errors.full_messages)] if RailsRun.record?(object)
        end
      end
    end

    # A record that the spec has a name for is written by that name.
    module Describing
      def describe(value)
        path = RailsRun.references[RailsRun.record?(value) ? [value.class.base_class, value.id] : (value if Integer === value)]
        return ['reference', *path] if path
        return super(value.utc) if ActiveSupport::TimeWithZone === value

        RailsDatabase.used? && ActiveRecord::Relation === value ? super(value.to_a) : super
      end
    end

    # A model's queries are many and slow.
    module Reading
      private

      def names(object)
        return [] if Module === object && RailsDatabase.used? && object < ActiveRecord::Base
        return [[:subject, Readers::STATE], [:to, Readers::STATE]] if %w[ActionMailer::MessageDelivery Mail::Message].include?(Reflect.public_name(Reflect.object(object, :class)))

        RailsRun.record?(object) ? RailsRun.columns(object.class).map { |name| [name, Readers::STATE] } : super
      end
    end

    # `save!` and `find` raise on purpose.
    module Judging
      private

      def deliberate?(error, klass, message)
        %w[ActiveRecord::RecordInvalid ActiveRecord::RecordNotFound].include?(klass.name) || super
      end
    end

    # Rails defines methods, lists templates and asks for the host's name as it goes.
    module Noting
      def note(what)
        return super unless %w[defines host].include?(what)

        place = caller_locations(1, 12).find { |frame| !frame.path.start_with?(__dir__, '<internal') }&.path.to_s
        super if what == 'defines' ? @project.own?(place) : !FRAMEWORK.match?(place) || place.include?('encrypted')
      end
    end

    # One moment in every time zone, as `travel_to` gives.
    module Clock
      def now
        (Time.utc(2024, 5, 15, 12) - (RailsRun.earlier ? 90_000 : 0)).getlocal
      end
    end

    class << self
      attr_reader :facts, :state
      attr_accessor :references, :earlier

      def install(project)
        @references = {}
        @columns = {}
        { Run => Running, Values => Describing, Readers => Reading, Errors => Judging, Guards.singleton_class => Noting,
          World.singleton_class => Clock }.each { |target, change| target.prepend(change) }
        STAGE.extend(FactoryBot::Syntax::Methods) if defined?(FactoryBot)
        RailsCache.install
        RailsRequests.install(RailsApp.settings[:methods])
        spread_ids if RailsDatabase.sqlite?
        @facts = explore(project, RailsDatabase.models.select { |model| project.module?(model) })
      end

      def record?(object)
        RailsDatabase.used? && ActiveRecord::Base === object
      end

      def columns(model)
        @columns[model] ||= (model.column_names - RailsModels.managed(model)).grep(/\A[a-z]\w*\z/)
      end

      def isolated(variant)
        RailsDatabase.rolled_back do
          @other_world&.each { |sql| RailsDatabase.connection.execute(sql) } if variant == 1
          RailsCache.start(variant)
          @references = {}
          RailsEffects.jobs.clear
          RailsRequests.reset
          yield
        end
      end

      # Runs the project's code as a program would. It raises if the code met a guard.
      def trial(&block)
        World.enter(0)
        Guards.arm
        isolated(0, &block).tap { raise Guards::Blocked, "it calls #{Guards.effects.first.join('.')}" if Guards.effects.any? }
      ensure
        Guards.disarm
        @state&.reset
      end

      def references_to(watched)
        saved(watched).each_with_object({}) do |(name, record), found|
          found[[record.class.base_class, record.id]] ||= [name]
          found[record.id] ||= [name, 'id'] if Integer === record.id && record.id >= FIRST_ID
        end
      end

      def parents_of(watched)
        saved(watched).each_with_object({}) do |(name, record), found|
          record.class.reflect_on_all_associations(:belongs_to).each do |parent|
            id = record[parent.foreign_key] or next
            found[[record.association(parent.name).klass.base_class, id]] ||= [name, parent.name]
            found[id] ||= [name, parent.foreign_key] if Integer === id && id >= FIRST_ID
          rescue NameError
            next
          end
        end
      end

      private

      def saved(watched)
        watched.select { |name, object| !name.start_with?('own_') && record?(object) && object.id }
      end

      def explore(project, models)
        queue = queue_for_tests
        @state = RailsState.new(project)
        RailsEffects.install(models)
        factories = RailsFactories.new(models)
        described = models.map { |model| RailsModels.new(project, factories).describe(model) }
        { models: described, factories: factories.written, resets: @state.lines, queue: queue, routes: RailsRequests.routes(project, models),
          devise: RailsRequests.devise, server: RailsDatabase.used? && !RailsDatabase.sqlite?,
          factory_bot: defined?(FactoryBot) && true, finds_factories: defined?(FactoryBotRails) && true,
          transactions: !RailsDatabase.used? || RSpec.configuration.try(:use_transactional_fixtures) || defined?(DatabaseCleaner) ? false : true }
      end

      # Whether specs must change the queue: any but these two would run jobs in a thread, or send them away.
      def queue_for_tests
        return false if !defined?(ActiveJob::Base) || ActiveJob::Base.queue_adapter.class.name.match?(/::(Test|Inline)Adapter/)

        ActiveJob::Base.queue_adapter = :test
        true
      end

      # Gives each table ids of its own, so that an id shows whose it is.
      def spread_ids
        database = RailsDatabase.connection
        return unless database.select_value("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'")

        tables = database.tables.sort - %w[schema_migrations ar_internal_metadata]
        tables.each_with_index do |table, at|
          last = database.select_value("SELECT seq FROM sqlite_sequence WHERE name = #{database.quote(table)}").to_i
          database.execute("DELETE FROM sqlite_sequence WHERE name = #{database.quote(table)}")
          database.execute("INSERT INTO sqlite_sequence VALUES (#{database.quote(table)}, #{last + FIRST_ID + 1010 + (at * 70)})")
        end
        seeded = tables.map { |table| database.quote_table_name(table) }.select { |table| database.select_value("SELECT 1 FROM #{table}") }
        @other_world = ['PRAGMA defer_foreign_keys = ON', 'UPDATE sqlite_sequence SET seq = seq + 1000000', *seeded.map { |table| "DELETE FROM #{table}" }]
      end
    end
  end
end
