# frozen_string_literal: true

module WhenwithAgent
  # Replies as JSON. The json gem is not loaded, as the project may pin another version or expect none.
  module Wire
    module_function

    def dump(data)
      case data
      when String then string(data)
      when Array then array(data)
      when nil then 'null'
      when Symbol then string(data.to_s)
      when Hash then "{#{data.filter_map { |key, value| "\"#{key}\":#{dump(value)}" if value }.join(',')}}"
      else data.to_s
      end
    end

    # The lists of methods are most of what a boot sends.
    def array(items)
      return '[]' if items.empty?
      return "[\"#{items.join('","')}\"]" if items.all?(Symbol) && items.none?(/[^!#-\[\]-~]/)

      "[#{items.map { |item| dump(item) }.join(',')}]"
    end

    def string(text)
      text = text.dup.force_encoding(Encoding::UTF_8).scrub unless text.ascii_only?
      return "\"#{text}\"" unless text.match?(/["\\\x00-\x1f]/)

      "\"#{text.gsub(/["\\\x00-\x1f]/) { |char| format('\\u%04x', char.ord) }}\""
    end
  end
end
