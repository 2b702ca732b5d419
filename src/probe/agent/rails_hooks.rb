# frozen_string_literal: true

module WhenwithAgent
  # How the parts of the agent behave in a Rails application. Each module is prepended to one of them.
  module RailsHooks
    STEPS_PER_STATEMENT = 100
    FRAMEWORK = %r{/(action_?\w+|active_?(support|record|model|job)|mail|i18n|tzinfo|sprockets|zeitwerk|railties|
                 rack|warden|devise|globalid|request_store)[-/.]}x.freeze
    CLOCKS = %r{\A<internal|/tzinfo/|/active_support/(core_ext|values|time_with_zone|duration)}.freeze
    MAILS = %w[ActionMailer::MessageDelivery Mail::Message].freeze

    # Looks at the global state only now and then, and where a spec depends on it.
    module Scheduling
      TIDY_EVERY = 12
      PLAIN_INPUT = /own_\w+ = [^;(]*; /.freeze

      def run(mode, mutant, variant, source)
        RailsCache.setting = source[/\A.*?(?=(receiver|arg_\w+) = )/m]&.gsub(PLAIN_INPUT, '')
        tidy_now_and_then if %w[scan trace].include?(mode)
        return with_seeds_if_needed { super } if variant == 1
        return super unless mode == 'observe' && mutant == -1

        RailsRun.watching do
          @tools.globals.restore
          super.tap { |reply| reply[:stopped] ||= 'leak' unless reply[:leaks].to_a.all?(&:all?) }
        end
      end

      private

      # Code that crashes without the rows that its migrations insert has those as a part of itself.
      def with_seeds_if_needed
        reply = yield
        return reply if reply[:called] && (reply[:error].nil? || reply[:error].values_at(:deliberate, :passed_on).any?)

        RailsRun.keeps_seeds = true
        yield
      ensure
        RailsRun.keeps_seeds = false
      end

      def tidy_now_and_then
        @traces = @traces.to_i + 1
        RailsRun.watching { @tools.globals.restore } if @traces % TIDY_EVERY == 1
      end
    end

    # What the support file resets of Rails, or a module's own reset writes to its variables, is no leak. A change
    # inside a table that the module holds is one.
    module Restoring
      def restore(*)
        return [] unless RailsRun.watching?

        RailsRun.state.reset_framework
        super
      end

      private

      # An application's state is put back by its support file, or through a module's own accessors.
      def source_of(slot)
        super if slot.route == []
      end

      def undo(slot)
        super.reject { |owner, _| Module === slot.holder && RailsRun.state.owners.include?(owner) }
      end
    end

    # A program's transaction, and what is read before and after its call.
    module Running
      # Reading a record's columns changes nothing, so they are read in the run itself.
      def call(program)
        return if @mode == 'before'

        reply = RailsRun.isolated(@variant) { super(-> { prepared(program) }) }
        reply.update(steps: reply[:steps] + (RailsJournal.statements * STEPS_PER_STATEMENT))
      end

      private

      # Records are built by factories, so no call that changed one is kept for other methods.
      def receiver_state; end

      # A mutant is off during the set-up, so that its records can be shared.
      def prepared(program)
        $__m = -1
        RailsRun.earlier = @variant == 1
        program.call.tap { |watched, _| look_before(watched) if @mode == 'observe' }
      ensure
        $__m = @mutant
        RailsRun.earlier = false
        Guards.notes.reject! { |note| %w[now today].include?(note) }
      end

      def look_before(watched)
        @watched = watched
        RailsRun.references = RailsReferences.new(watched)
        @tools.before = watch
        @effects = RailsEffects.new(watched)
      end

      # A mailer's method runs only once its message is asked for.
      def attempt(target)
        super(-> { target.call.tap { |result| result.message if RailsHooks.delivery?(result) } })
        @reply[:unfound] = RailsResults.unfound(@result) if %w[scan trace learn].include?(@mode)
      end

      def end_run
        notes = Guards.notes.dup
        @mutant == -1 && @variant.zero? ? RailsRun.state.reset_changed : RailsRun.state.reset
        super
        @reply[:notes] = notes
      end

      def observe
        RailsRun.references.forget_changed_parents
        @result = nil if RailsRequests.session
        super
        @reply[:readings] += effects + RailsResults.readings(@result)
        return if @reply[:error] || !RailsRequests.session

        @reply.update(result: nil, readings: RailsRequests.readings + @reply[:readings])
      end

      # What a mailer's method does, a spec sees only once it asks for the message.
      def effects
        @effects.readings.reject { RailsHooks.delivery?(@result) }
      end

      def watch
        @watched.each_with_object(super) do |(name, object), seen|
          next unless RailsRun.record?(object)

          seen[[name, 'errors.full_messages']] = [Readers::STATE, Values.new(20).describe(object.errors.full_messages)]
        end
      end
    end

    # A record that the spec has a name for is written by that name.
    module Describing
      def describe(value)
        reference = RailsRun.references&.of(value)
        return reference if reference
        return super(value.message).tap { |mail| mail[1] &&= MAILS.first } if RailsHooks.delivery?(value)
        return super(value.utc) if ActiveSupport::TimeWithZone === value
        return super unless RailsDatabase.used? && ActiveRecord::Relation === value

        # Outside an observation, loading it would change what the code does next.
        RailsRun.references ? super(value.to_a) : Values::UNKNOWN
      end
    end

    # A model's queries are many and slow.
    module Reading
      def read(object, *)
        RailsRun.record?(object) && RailsRun.references ? RailsRun.references.reading(object) { super } : super
      end
    end

    # The readers of a record are its columns.
    module Listing
      def of(object)
        return [] if Module === object && RailsDatabase.used? && object < ActiveRecord::Base
        return [] if defined?(ActionController::Parameters) && ActionController::Parameters === object
        return stated(%i[subject to]) if MAILS.include?(Reflect.public_name(Reflect.object(object, :class)))

        RailsRun.record?(object) ? stated(RailsRun.columns(object.class)) : super
      end

      private

      def stated(names)
        names.map { |name| [name, Readers::STATE] }
      end
    end

    # `save!` and `find` raise on purpose.
    module Judging
      private

      def deliberate?(error, klass, message)
        %w[ActiveRecord::RecordInvalid ActiveRecord::RecordNotFound].include?(klass.name) || super
      end
    end

    # Rails defines methods, lists templates, stamps rows and asks for the host's name as it goes.
    module Noting
      def note(what)
        return super unless armed? && %w[defines host now].include?(what)

        place = RailsHooks.caller_path(what == 'now' ? CLOCKS : /\A<internal/)
        is_framework = FRAMEWORK.match?(place) && !place.include?('encrypted') && !RailsRun.project.own?(place)
        RailsRun.stamping = is_framework if what == 'now'
        super if what == 'defines' ? RailsRun.project.own?(place) : !is_framework
      end
    end

    # Active Record's own hook does not call `super`, and so would hide a model's new class methods from the guards.
    module Defining
      private

      def singleton_method_added(name)
        Guards::Definitions.note(self)
        super
      end
    end

    # One moment in every time zone, as `travel_to` gives. What a spec would not freeze differs in the second world.
    module Clock
      def enter(variant)
        @is_other = variant == 1
        super
      end

      def now
        is_earlier = RailsRun.earlier || (@is_other && RailsRun.stamping)
        RailsRun.stamping = false
        (Time.utc(2024, 5, 15, 12) - (is_earlier ? 90_000 : 0)).getlocal
      end
    end

    def self.delivery?(object)
      defined?(ActionMailer::MessageDelivery) && ActionMailer::MessageDelivery === object
    end

    def self.caller_path(skipped)
      paths = caller_locations(2, 14).map(&:path)
      paths.find { |path| !path.start_with?(__dir__) && !skipped.match?(path) }.to_s
    end

    def self.install
      { Runner => Scheduling, Globals => Restoring, Run => Running, Values => Describing, Readers => Reading,
        ReaderList => Listing,
        Errors => Judging, Guards.singleton_class => Noting, World.singleton_class => Clock }
        .each { |target, change| target.prepend(change) }
      ActiveRecord::Base.singleton_class.prepend(Defining) if RailsDatabase.used?
    end
  end
end
