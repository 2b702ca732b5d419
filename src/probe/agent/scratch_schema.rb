# frozen_string_literal: true

module WhenwithAgent
  # Drafts the tables of the scratch database: from migrations, or else from what the code asks for.
  class ScratchSchema
    Column = ScratchMigrations::Column

    MOST_COLUMNS = 14
    TYPES = { /(\A|_)(id|count|position|lft|rgt|depth|order|rank|level|version|priority|attempts)\z/ => 'integer',
              /_(at|until)\z/ => 'datetime', /_on\z/ => 'date', /\A(is_|has_|active\z)|ed\z/ => 'boolean' }.freeze
    # A setting's default, as in `position_column: 'position'`.
    SETTING = /(?:column|column_name|foreign_key)['"\]]*\s*(?:=>|:|\|\|=?|=)\s*[:'"]([a-z]\w*)\b(?!#)/.freeze
    # The names that are given to queries and writers.
    USES = [/\b(?:(?:read|write|update)_attribute|update_column|(?:in|de)crement!?|order|m(?:ax|in)imum|sum)[( ]:(\w+)/,
            /\b(?:where|where\.not|update|update_columns|update_all|find_by|order)!?[( ]([a-z]\w*):/].freeze

    # `sources` has the text of each of the project's files, by its path.
    def initialize(sources, models, host_table)
      @sources = sources
      migrations = Dir.glob('{db/migrate,lib}/**/*.{rb,erb,tt}').sort.select { |path| File.file?(path) }
      @migrated = ScratchMigrations.new(File.exist?('db/schema.rb') ? ['db/schema.rb'] : migrations).tables
      @host_table = host_table
      @tables = [host_table, *models.map(&:table_name)].to_h { |it| [it, @migrated[it].transform_values(&:to_a)] }
      models.each { |model| draft(model) }
      draft_host(models)
    end

    def lines
      @tables.flat_map { |name, columns| definition(name, columns) }.drop(1)
    end

    def host_lines
      definition(@host_table, @tables[@host_table])
    end

    private

    def definition(name, columns)
      return ['', "create_table #{name.to_sym.inspect}"] if columns.empty?

      lines = columns.reject { |column, _| column == 'id' }.map do |column, (type, required, default)|
        ["  t.#{type} :#{column}", *("default: #{default.tr('"', "'")}" if default), *('null: false' if required)]
      end
      ['', "create_table #{name.to_sym.inspect} do |t|", *lines.map { |parts| parts.join(', ') }, 'end']
    end

    # A name that one of the project's own tables has is as a rule meant for that.
    def draft_host(models)
      text = @sources.values_at(*(@sources.keys - models.map { |model| path_of(model) })).join
      names = named_in(text, [SETTING]) | (named_in(text, USES) - @tables.values.flat_map(&:keys))
      ['name', *names.first(MOST_COLUMNS)].each { |name| add(@tables[@host_table], name) }
    end

    def draft(model)
      model.reflect_on_all_associations.each { |link| link(model, link) }
      return if @migrated[model.table_name].any?

      (validated(model) + named_in(@sources[path_of(model)].to_s, USES) + stamps).each do |name|
        add(@tables[model.table_name], name) unless model.reflect_on_association(name)
      end
    end

    def stamps
      ScratchRows::STAMPS.select { |name| @sources.each_value.any?(/\b#{name}\b/) }
    end

    def validated(model)
      names = model.validators.flat_map { |it| [*(it.attributes if it.respond_to?(:attributes)), *it.options[:scope]] }
      names.grep(Symbol).reject { |name| model.method_defined?(name) }.map(&:to_s)
    end

    def link(model, link)
      return join(link) if link.macro == :has_and_belongs_to_many
      return if link.options[:through]

      link.belongs_to? ? add_parent(model, link) : add_keys(link.klass.table_name, link.foreign_key, link.type)
    rescue NameError, ArgumentError
      nil
    end

    def add_parent(model, link)
      add_keys(model.table_name, link.foreign_key, (link.foreign_type if link.polymorphic?))
      link.counter_cache_column&.then { |counter| add_keys(link.klass.table_name, counter) }
    end

    def join(link)
      @tables[link.join_table] ||= {}
      add_keys(link.join_table, link.foreign_key, link.association_foreign_key)
    end

    def add_keys(table, *keys)
      keys.compact.each { |key| add(@tables[table], key.to_s) }
    end

    def add(table, name)
      return unless table && name != 'id' && name.match?(/\A[a-z]\w*\z/)

      type = TYPES.find { |pattern, _| pattern.match?(name) }&.last || 'string'
      table[name] ||= Column.new(type, false, ('0' if name.end_with?('_count'))).to_a
    end

    # An attribute cannot have the name of one of Active Record's own methods.
    def named_in(text, uses)
      names = uses.flat_map { |use| text.scan(use).flatten }.uniq - %w[type all count]
      names.reject { |name| ActiveRecord::Base.dangerous_attribute_method?(name) }
    end

    def path_of(model)
      Object.const_source_location(model.name)&.first
    end
  end
end
