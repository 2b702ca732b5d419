# frozen_string_literal: true

module WhenwithAgent
  # The tables that a project's migrations make. They are read as text, since a gem has only templates of them.
  class ScratchMigrations
    # `default` is Ruby source.
    Column = Struct.new(:type, :required, :default)

    TYPES = { 'bigint' => 'integer', 'timestamp' => 'datetime', 'jsonb' => 'json', 'uuid' => 'string' }.freeze
    KNOWN = %w[string text integer float decimal boolean date datetime time binary json].freeze
    NAME = /[( ]\s*[:'"](\w+)['"]?/.freeze
    DEFAULT = /default(?::| =>)\s*(-?\d+(?:\.\d+)?|true|false|'[\w ]*'|"[\w ]*")(?:,|\s*\z|\))/.freeze
    NOT_NULL = /null(?::| =>)\s*false/.freeze

    # Each table's columns, by their names.
    attr_reader :tables

    def initialize(paths)
      @tables = Hash.new { |tables, name| tables[name] = {} }
      texts = paths.map { |path| File.read(path, mode: 'r:bom|utf-8').scrub }
      texts.grep(/create_table|_column|add_reference/).each do |text|
        text.sub(/^\s*def (self\.)?down\b.*/m, '').each_line { |line| read(line.strip) }
      end
    end

    private

    def read(line)
      case line
      when /\A(?:create|change)_table#{NAME}/o then @table = @tables[Regexp.last_match(1)]
      when /\At\.(\w+)(.*)/ then declare(@table || {}, *Regexp.last_match.captures)
      when /\Aadd_(column|reference)#{NAME},(.*)/o
        verb, table, rest = Regexp.last_match.captures
        declare(@tables[table], verb.sub('reference', 'references'), rest)
      when /\A(?:remove|rename)_column#{NAME}(.*)/o then take_out(line, *Regexp.last_match.captures)
      end
    end

    def take_out(line, table, rest)
      old, new = names_in(rest)
      column = @tables[table].delete(old)
      @tables[table][new] = column if column && new && line.start_with?('rename')
    end

    def declare(table, verb, rest)
      names = names_in(rest)
      case verb
      when 'timestamps' then %w[created_at updated_at].each { |name| table[name] = Column.new('datetime') }
      when 'references', 'belongs_to' then names.each { |name| refer(table, name, rest) }
      when 'column' then table[names[0]] = column(names[1], rest) if names[1]
      when *KNOWN, *TYPES.keys then names.each { |name| table[name] = column(verb, rest) }
      end
    end

    def refer(table, name, rest)
      table["#{name}_id"] = column('integer', rest)
      table["#{name}_type"] = column('string', rest) if rest.include?('polymorphic')
    end

    def column(type, rest)
      Column.new(TYPES[type] || (KNOWN.include?(type) ? type : 'string'), NOT_NULL.match?(rest), rest[DEFAULT, 1])
    end

    def names_in(arguments)
      arguments.split(/\w+: |:\w+\s*=>|<%|#/).first.to_s.scan(/[:'"]([a-z]\w*)/).flatten
    end
  end
end
