# frozen_string_literal: true

module WhenwithAgent
  # Replies as JSON. The json gem is not loaded, as the project may pin another version or expect none.
  module Wire
    SPECIAL = /["\\\x00-\x1f]/.freeze
    LABELS = Hash.new { |labels, key| labels[key] = "\"#{key}\":" }

    class << self
      def line(data)
        write(+'', data) << "\n"
      end

      # The recorder's keys, which are most of what a program sends. `join` takes four times as long.
      def keys(numbers)
        numbers.pack('N*').unpack1('H*')
      end

      private

      def write(out, data)
        case data
        when String then string(out, data)
        when Array then array(out, data)
        when Hash then record(out, data)
        when Integer, Float, true, false then out << data.to_s
        when nil then out << 'null'
        else string(out, data.to_s)
        end
      end

      # The lists of methods are most of what a boot sends.
      def array(out, items)
        return out << '[]' if items.empty?
        return out << '["' << items.join('","') << '"]' if items.size > 8 && plain_names?(items)

        before = '['
        items.each { |item| before = write(out << before, item) && ',' }
        out << ']'
      end

      def plain_names?(items)
        items.all?(Symbol) && items.none?(/[^!#-\[\]-~]/)
      end

      def record(out, pairs)
        out << '{'
        before = ''
        pairs.each { |key, value| before = write(out << before << LABELS[key], value) && ',' if value }
        out << '}'
      end

      def string(out, text)
        text = text.dup.force_encoding(Encoding::UTF_8).scrub unless text.ascii_only?
        text = text.gsub(SPECIAL) { |char| format('\\u%04x', char.ord) } if SPECIAL.match?(text)
        out << '"' << text << '"'
      end
    end
  end
end
