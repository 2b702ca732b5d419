# frozen_string_literal: true

module WhenwithAgent
  # What a seeming reader leaves behind, where a spec would not find it: its answer in a hash that its object shares,
  # or a text in a stream.
  class ReaderTraces
    def initialize(object)
      variables = Reflect.object(object, :instance_variables)
      held = variables.map { |name| Reflect.object(object, :instance_variable_get, name) }
      @tables = held.filter_map { |table| [table, table.size] if Hash === table && table.default_proc.nil? }
      streams = [$stdout, $stderr, *STAGE.given&.values].grep(StringIO)
      @streams = streams.map { |stream| [stream, stream.string.bytesize, stream.pos] }
    end

    # Takes that out, and says whether there was any.
    def remove?
      remove_entries? | remove_texts?
    end

    private

    def remove_entries?
      grown = @tables.select { |table, size| table.size > size }
      grown.each { |table, size| table.keys.drop(size).each { |key| table.delete(key) } }.any?
    end

    def remove_texts?
      written = @streams.select { |stream, size| stream.string.bytesize > size }
      written.each { |stream, size, place| stream.tap { stream.truncate(size) }.pos = place }.any?
    end
  end
end
