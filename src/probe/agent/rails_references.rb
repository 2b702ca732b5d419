# frozen_string_literal: true

module WhenwithAgent
  # Writes a record, an id or a sequence's text by the way to it from an object that the spec has a name for.
  class RailsReferences
    FIRST_ID = 1000
    NUMBERED = /\d{3}/.freeze
    LONGEST = 400

    def initialize(watched)
      @named = watched.select { |name, object| !name.start_with?('own_') && RailsRun.record?(object) && object.id }
      @ids = watched.select { |name, object| !name.start_with?('own_') && Integer === object }.invert
      @keys = @named.transform_values { |record| parent_keys(record) }
    end

    # Once the call has changed a parent, its reader would stand for either.
    def forget_changed_parents
      @keys = @keys.to_h { |name, keys| [name, keys & parent_keys(@named[name])] }
      @paths = @texts = nil
    end

    # As `Values#describe` gives it, or nil.
    def of(value)
      found = find(value)
      found unless found && @reading && found.flatten.include?(@reading)
    end

    # A named record's column is not to be written as that very column.
    def reading(record)
      outer = @reading
      @reading = @named.key(record) || outer
      yield
    ensure
      @reading = outer
    end

    # The record whose `to_param` this is.
    def param(text)
      reference(records.find { |_, record| record.to_param == text }&.first)
    end

    private

    def find(value)
      case value
      when Integer then reference(paths[value]) if value >= FIRST_ID
      when String then text(value) if value.size < LONGEST && value.ascii_only? && value.match?(NUMBERED)
      else reference(paths[[value.class.base_class, value.id]]) if RailsRun.record?(value)
      end
    end

    def reference(path)
      path && ['reference', *path]
    end

    def parent_keys(record)
      parents = record.class.reflect_on_all_associations(:belongs_to)
      parents.filter_map { |parent| [parent, record[parent.foreign_key]] if record[parent.foreign_key] }
    rescue ActiveModel::MissingAttributeError
      []
    end

    def paths
      @paths ||= @ids.transform_values { |name| [name] }.tap do |found|
        @named.each { |name, record| note(found, record.class, record.id, [name], [name, 'id']) }
        each_parent { |name, link, klass, id| note(found, klass, id, [name, link.name], [name, link.foreign_key]) }
      end
    end

    def note(found, klass, id, to_record, to_id)
      found[[klass.base_class, id]] ||= to_record
      found[id] ||= to_id
    end

    def each_parent
      @keys.each do |name, keys|
        keys.each do |parent, id|
          yield name, parent, @named[name].association(parent.name).klass, id
        rescue NameError
          next
        end
      end
    end

    def records
      found = @named.map { |name, record| [[name], record] }
      each_parent { |name, parent, klass, id| found << [[name, parent.name], klass.unscoped.find_by(id: id)] }
      found.select(&:last)
    end

    def texts
      @texts ||= begin
        ids = paths.select { |id, _| Integer === id && id >= FIRST_ID }.transform_keys(&:to_s)
        records.flat_map { |path, record| sequenced(path, record) }.reverse.to_h.merge(ids)
      end
    end

    def sequenced(path, record)
      columns = RailsRun.columns(record.class).select { |name| RailsJournal.issued?(record[name]) }
      columns.map { |name| [record[name], [*path, name]] }
    end

    def whole(value)
      reference(value.match?(/\A\d+\z/) ? [*texts[value], 'to_s'] : texts[value])
    end

    def text(value)
      return if @reading
      return whole(value) if texts.key?(value)

      pattern = /(?<!\d)#{Regexp.union(texts.keys.sort_by { |known| -known.size })}(?!\d)/
      parts = value.scan(pattern).map { |part| reference(texts[part]) }
      ['call', nil, 'format', [['string', value.gsub('%', '%%').gsub(pattern, '%s')], *parts]] if parts.any?
    end
  end
end
