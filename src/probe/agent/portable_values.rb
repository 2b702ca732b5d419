# frozen_string_literal: true

module WhenwithAgent
  # Values that later programs are made of. The project lies elsewhere on the next machine, so none holds its path.
  class PortableValues < Values
    MAX_TABLE = 400

    # Enough of an operand to learn from: a collection gives only its keys or members.
    def self.operand(value)
      members = case value
                when Hash then telling_keys(value)
                when Array then value
                else value.to_a if defined?(Set) && Set === value
                end
      return new(8).describe(unread(value)) unless members

      members = members.each_slice((members.size / MAX_ITEMS) + 1).map(&:first) if members.size > MAX_ITEMS
      [Hash === value ? 'keys' : 'array', members.map { |member| atom?(member) ? new(1).describe(member) : UNKNOWN }]
    end

    def self.atom?(value)
      scalar?(value) || !IN_RAILS && Module === value
    end

    # Of a large table, keys that lead to the same value teach no more than one of them.
    def self.telling_keys(table)
      return table.keys unless table.size.between?(MAX_ITEMS, MAX_TABLE)

      distinct = table.to_a.uniq { |_, value| plain(value) }
      distinct.size > 1 ? distinct.map(&:first) : table.keys
    end

    def self.plain(value)
      Array === value && value.all? { |item| item.nil? || scalar?(item) } || scalar?(value) ? value : value.__id__
    end

    # What a scanner tests next is the rest of its line.
    def self.unread(value)
      defined?(StringScanner) && StringScanner === value ? value.peek(80).scrub('')[/.*/] : value
    end

    def describe(value)
      text = Regexp === value ? value.source.delete('\\') : value
      String === text && placed?(String.new(text).b) ? UNKNOWN : super
    end

    private

    def placed?(text)
      text.end_with?(ROOT) || text.include?("#{ROOT}/")
    end
  end
end
