# frozen_string_literal: true

module WhenwithAgent
  # State outside the database, which outlives a rollback, and the lines of Ruby that reset it.
  class RailsState
    CLEARING = /\A(clear|reset|flush)_\w*cache!?\z/.freeze
    FRAMEWORK = {
      'RequestStore' => 'RequestStore.clear!', 'ActiveSupport::CurrentAttributes' => 'ActiveSupport::CurrentAttributes.reset_all',
      'ActionMailer::Base' => 'ActionMailer::Base.deliveries.clear', 'I18n' => 'I18n.locale = I18n.default_locale'
    }.freeze

    attr_reader :lines

    def initialize(project)
      @project = project
      @lines = (framework + project.modules.flat_map { |mod| own(mod) }.sort).select { |line| harmless?(line) }
      @reset = TOPLEVEL_BINDING.eval("proc { #{@lines.join('; ')} }")
    end

    def reset
      @reset.call
    end

    private

    def framework
      lines = FRAMEWORK.select { |name, _| name.safe_constantize }.values
      ActiveSupport::Cache::MemoryStore === ::Rails.cache ? [*lines, 'Rails.cache.clear'] : lines
    end

    def own(mod)
      name = Reflect.public_name(mod) or return []
      methods = mod.singleton_methods(false).select { |method| @project.own?(mod.method(method).source_location&.first) }
      lines = methods.grep(CLEARING).select { |method| mod.method(method).arity.zero? }.map { |method| "#{name}.#{method}" }
      methods.include?(:current=) ? [*lines, "#{name}.current = nil"] : lines
    end

    # Specs run these lines with no sandbox.
    def harmless?(line)
      RailsRun.trial do
        TOPLEVEL_BINDING.eval(line)
        RailsCache.writes.empty?
      end
    rescue StandardError, Guards::Blocked
      false
    end
  end
end
