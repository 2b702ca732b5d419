# frozen_string_literal: true

module WhenwithAgent
  # Decides whether a project gets the scratch database, and loads its support file or a draft of that.
  class ScratchOpening
    SUPPORT = 'spec/support/spec_database.rb'
    SCHEMA = 'db/schema.rb'
    LOADING = "ActiveRecord::Migration.suppress_messages { load File.expand_path('../../#{SCHEMA}', __dir__) }"
    HOSTS = %w[Article Book Entry Widget].freeze
    USE = /\bActiveRecord\b|:active_record\b/.freeze

    # `fault` is what kept it from the database.
    attr_reader :host, :models, :fault

    def initialize(project)
      @project = project
      @models = []
    end

    def named?
      defined?(ActiveRecord::Base) && sources.each_value.any?(USE)
    end

    def facts
      @models = @project.modules.select { |mod| model?(mod) }
      @host = HOSTS.find { |name| free?(name) }
      opened if @host && (@models.empty? || !connected_elsewhere?)
    rescue StandardError, ScriptError => e
      @fault = "#{e.message[/.*?(?= for #<|$)/]} (#{e.class})" if File.exist?(SUPPORT) || @models.any?
      nil
    end

    private

    def sources
      @sources ||= @project.paths.to_h { |path| [path, File.read(path).scrub.gsub(/^=begin.*?^=end|^\s*#[^\n]*/m, '')] }
    end

    # A model keeps the columns and the statements of the first database that it sees, so ours would upset other specs.
    def connected_elsewhere?
      specs = Dir.glob('spec/**/*.rb').select { |path| File.file?(path) } - [SUPPORT]
      ActiveRecord::Base.connection_handler.retrieve_connection_pool('ActiveRecord::Base') ||
        specs.any? { |path| File.binread(path).include?('establish_connection') }
    end

    def model?(mod)
      Class === mod && mod < ActiveRecord::Base && !mod.abstract_class?
    end

    def opened
      require 'sqlite3'
      File.exist?(SUPPORT) ? require(File.expand_path(SUPPORT)).then { described } : drafted
    end

    def free?(name)
      !Object.const_defined?(name) && @models.none? { |model| model.table_name == name.tableize }
    end

    # A schema that is written for another database may not load.
    def drafted
      schema = ScratchSchema.new(sources, @models, @host.tableize)
      begin
        return tried([LOADING, *schema.host_lines]) if File.exist?(SCHEMA)
      rescue StandardError
        Object.send(:remove_const, :SpecDatabase)
      end
      tried(schema.lines)
    end

    def tried(lines)
      indented = lines.map { |line| line.empty? ? "\n" : "    #{line}\n" }.join
      support = File.read(File.join(__dir__, 'spec_database.rb')).sub("    :tables\n") { indented }
      Suite.evaluate(support.sub(/^RSpec.*/m, ''), File.expand_path(SUPPORT))
      described.merge(support: support)
    end

    def described
      SpecDatabase.use do
        @models = @models.select(&:table_exists?)
        ScratchFacts.new(@project, @host, @models).to_h
      end
    ensure
      STAGE.reset
    end
  end
end
