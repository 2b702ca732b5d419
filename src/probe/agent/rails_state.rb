# frozen_string_literal: true

module WhenwithAgent
  # State outside the database, which outlives a rollback, and the lines of Ruby that reset it.
  class RailsState
    CLEARING = /\A(clear|reset|flush)_\w*cache!?\z/.freeze
    FRAMEWORK = {
      'RequestStore' => 'RequestStore.clear!',
      'ActiveSupport::CurrentAttributes' => 'ActiveSupport::CurrentAttributes.reset_all',
      'ActionMailer::Base' => 'ActionMailer::Base.deliveries.clear', 'I18n' => 'I18n.locale = I18n.default_locale'
    }.freeze

    # `owners` are the names of the modules that reset themselves.
    attr_reader :lines, :owners

    def initialize(project)
      @project = project
      @lines = (framework + project.modules.flat_map { |mod| own(mod) }.sort).select { |line| harmless?(line) }
      @owners = @lines.grep_v(/\.current = /).map { |line| line[/\A[\w:]+/] }
      @resets = @lines.map { |line| [table_behind(line), TOPLEVEL_BINDING.eval("proc { #{line} }")] }
    end

    def reset
      @resets.each { |_, reset| reset.call }
    end

    def reset_framework
      @lines.zip(@resets) { |line, (_, reset)| reset.call if FRAMEWORK.value?(line) }
    end

    # A model's cache of its own table is still right if nothing wrote there, and filling it again takes time.
    def reset_changed
      @resets.each { |table, reset| reset.call unless table && RailsJournal.versions[table].zero? }
    end

    private

    def table_behind(line)
      owner, name = line.split('.')
      owner.safe_constantize.try(:table_name) if name.match?(CLEARING)
    end

    def framework
      lines = FRAMEWORK.select { |name, _| name.safe_constantize }.values
      ActiveSupport::Cache::MemoryStore === ::Rails.cache ? [*lines, 'Rails.cache.clear'] : lines
    end

    def own(mod)
      name = Reflect.public_name(mod) or return []
      methods = mod.singleton_methods(false).select { |method| own?(mod.method(method)) }
      lines = methods.grep(CLEARING).filter_map { |method| "#{name}.#{method}" if mod.method(method).arity.zero? }
      methods.include?(:current=) ? [*lines, "#{name}.current = nil"] : lines
    end

    def own?(method)
      @project.own?(method.source_location&.first)
    end

    # Specs run these lines with no sandbox.
    def harmless?(line)
      RailsRun.trial do
        TOPLEVEL_BINDING.eval(line)
        RailsJournal.writes.empty?
      end
    rescue StandardError, Guards::Blocked
      false
    end
  end
end
