# frozen_string_literal: true

module WhenwithAgent
  # What a call did beyond the objects in memory: rows, stored attributes, jobs and mail.
  class RailsEffects
    WRITE = /\A\s*(INSERT|DELETE)\s+(?:INTO|FROM)\s+["`]?(\w+)/i.freeze
    MOST_COUNTS = 2

    class << self
      # The model of each table.
      attr_reader :counted

      def install(models)
        @counted = models.select { |model| model.base_class == model }.reverse.to_h { |it| [it.table_name, it] }
        @providers = models.flat_map { |model| readers(model) }.to_h { |place| [place, true] }
      end

      # The path and the name of each class method that only answers, to judge by its name.
      def readers(model)
        methods = model.singleton_methods(false).grep_v(/create|generate|import|!/).map { |name| model.method(name) }
        methods.filter_map { |method| [method.source_location&.first, method.name.to_s] if method.arity.zero? }
      end

      def jobs
        (defined?(ActiveJob::Base) && ActiveJob::Base.queue_adapter.try(:enqueued_jobs)) || []
      end

      # Whether a reader such as `Account.guest` is making its row, which is no effect of the method that asked for it.
      def providing?
        own = caller_locations.select { |frame| RailsRun.project.own?(frame.path) }
        own[0...-1].any? { |frame| @providers[[frame.path, frame.base_label]] }
      end
    end

    def initialize(watched)
      @watched = watched.values
      @records = watched.select { |_, object| RailsRun.record?(object) && object.persisted? }
      @rows = rows
      @counts = {}
      @updates = RailsUpdates.new(@records.values)
      @provided = belongings(watched['arg_current_user'])
      @jobs = self.class.jobs.size
      @mails = mails
      @writes = RailsJournal.writes.size
      RailsJournal.listener = method(:before_write)
    end

    # In the form of `Run#readings`. A count is given as a difference.
    def readings
      RailsJournal.listener = nil
      sent = mails == @mails ? [] : [['rails:mail', '', 1, 0, mails - @mails]]
      (RailsJournal.writes.size == @writes || reading? ? [] : counted + stored + @updates.readings) + enqueued + sent
    end

    private

    # What a GET writes is a session or a visit, and not what the action is for.
    def reading?
      RailsRequests.session&.request&.get?
    end

    # Any page may make a user's profile or preferences on first use.
    def belongings(user)
      RailsRun.record?(user) ? user.class.reflect_on_all_associations(:has_one).map(&:klass) : []
    end

    def before_write(sql)
      @updates.before_write(sql, @counts.method(:key?))
      verb, table = sql.match(WRITE)&.captures
      model = self.class.counted[table] or return

      @provided << model if verb.casecmp?('INSERT') && self.class.providing?
      @counts[model] ||= model.count
    end

    def mails
      defined?(ActionMailer::Base) ? ActionMailer::Base.deliveries.size : 0
    end

    def enqueued
      names = self.class.jobs.drop(@jobs).map { |job| job[:job].name }
      names.tally.map { |name, count| ['rails:jobs', name, 1, 0, count] }
    end

    def rows
      @records.transform_values { |record| record.class.unscoped.find_by(record.class.primary_key => record.id) }
    end

    def counted
      changes = @counts.except(*@provided).map { |model, before| [model, model.count - before] }
      own, others = changes.reject { |_, change| change.zero? }.partition { |model, _| @watched.any?(model) }
      (own + others).first(MOST_COUNTS).map { |model, change| ['rails:rows', model.name, 1, 0, change] }
    end

    # The columns that changed in the database and not in memory.
    def stored
      rows.select { |name, row| row && @rows[name] }.flat_map do |name, row|
        RailsRun.columns(row.class).filter_map { |column| stored_change(name, row, column) }
      end
    end

    def stored_change(name, row, column)
      return if [@rows[name], @records[name]].any? { |other| other[column] == row[column] }

      [name, "reload.#{column}", 1, *[@rows[name], row].map { |found| Values.new(20).describe(found.__send__(column)) }]
    end
  end
end
