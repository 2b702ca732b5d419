# frozen_string_literal: true

module WhenwithAgent
  # What a call did beyond the objects in memory: rows, stored attributes, jobs and mail.
  class RailsEffects
    class << self
      attr_reader :counted, :counting

      def install(models)
        @counted = models.select { |model| model.base_class == model }.uniq(&:table_name)
        @counting = "SELECT #{@counted.map { |model| "(SELECT COUNT(*) FROM #{model.quoted_table_name})" }.join(', ')}"
      end

      def jobs
        defined?(ActiveJob::Base) && ActiveJob::Base.queue_adapter.try(:enqueued_jobs) || []
      end
    end

    def initialize(watched)
      @records = watched.select { |_, object| RailsRun.record?(object) && object.persisted? }
      @counts = counts
      @rows = rows
      @jobs = self.class.jobs.size
      @mails = mails
      @writes = RailsCache.writes.size
    end

    # In the form of `Run#readings`. A count is given as a difference.
    def readings
      jobs = self.class.jobs.drop(@jobs).map { |job| job[:job].name }.tally.map { |name, count| ['rails:jobs', name, 1, 0, count] }
      sent = mails == @mails ? [] : [['rails:mail', '', 1, 0, mails - @mails]]
      (RailsCache.writes.size == @writes ? [] : counted + stored) + jobs + sent
    end

    private

    def mails
      defined?(ActionMailer::Base) ? ActionMailer::Base.deliveries.size : 0
    end

    def counts
      self.class.counted.empty? ? [] : RailsDatabase.connection.select_rows(self.class.counting).first
    end

    def rows
      @records.transform_values { |record| record.class.unscoped.find_by(record.class.primary_key => record.id) }
    end

    def counted
      self.class.counted.zip(@counts, counts).filter_map { |model, before, after| ['rails:rows', model.name, 1, 0, after - before] if after != before }
    end

    # The columns that changed in the database and not in memory.
    def stored
      rows.compact.flat_map do |name, row|
        changed = RailsRun.columns(row.class).select { |column| @rows[name] && @rows[name][column] != row[column] && @records[name][column] != row[column] }
        changed.map { |column| [name, "reload.#{column}", 1, *[@rows[name], row].map { |found| Values.new(20).describe(found.__send__(column)) }] }
      end
    end
  end
end
