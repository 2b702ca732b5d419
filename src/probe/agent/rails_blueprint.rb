# frozen_string_literal: true

module WhenwithAgent
  # The text of a factory, with one line for each attribute, and the other lines that each could have.
  class RailsBlueprint
    RESERVED = %w[association sequence factory trait transient after before callback method initialize to_create].freeze

    def initialize(model, factories)
      @model = model.tap(&:define_attribute_methods)
      @parents = model.reflect_on_all_associations(:belongs_to).to_h { |parent| [parent.name.to_s, parent] }
      @lines = {}
      @links = RailsLinks.new(model, factories, @lines)
      @untried = {}
      @extras = []
    end

    # What the schema and the validations require, and an owner if that gives none.
    def start
      owners = RailsLinks.owners(@model).map { |owner| owner.name.to_s }
      wanted = required
      wanted += owners.first(1) if (wanted & owners).empty?
      wanted.partition { |name| owners.include?(name) }.flatten.each { |name| advance(name) }
    end

    def advance(name)
      return false unless name&.match?(/\A[a-z]\w*\z/)

      untried = @untried[name] ||= candidates(name)
      line = untried.shift.then { |found| Proc === found ? found.call : found } while line.nil? && untried.any?
      line && (@lines[name] = line)
    end

    def advance_any
      (@parents.keys - @lines.keys).any? { |name| advance(name) } || @parents.keys.reverse.any? { |name| advance(name) }
    end

    # The attribute through which a column, or the key of an error, is set.
    def attribute_for(key)
      name, inner = key.to_s.split('.')
      return 'password' if name.to_s.match?(/password_digest|encrypted_password/)

      (inner && shortcut(name)) || parent_of(name)&.name&.to_s ||
        writable(name.to_s)
    end

    def names
      @lines.keys
    end

    # Drops a line for good if the block then gives true.
    def without(name)
      before = @lines.dup
      @lines.delete(name)
      @lines.replace(before) unless yield
    end

    def reload
      @extras << 'after(:create) { |record, _| record.reload }'
    end

    # A record that is only built can then be saved, and saving it adds no other.
    def save_parents
      @lines.transform_values! do |line|
        line.sub(/\Aassociation .*|(?<=association\().*(?=\))/, '\0, strategy: :create')
      end
    end

    def text(name)
      head = name.camelize == @model.name ? "factory :#{name}" : "factory :#{name}, class: '#{@model.name}'"
      lines = @lines.values.partition { |line| line.start_with?('association ') }.flatten + @extras
      body = lines.empty? ? "  #{head}\n" : "  #{head} do\n#{lines.map { |line| "    #{line}\n" }.join}  end\n"
      "# frozen_string_literal: true\n\n#{RailsMaker.library}.define do\n#{body}end\n"
    end

    private

    def required
      found = (required_attributes + required_columns).filter_map { |name| attribute_for(name) }
      found.uniq { |name| @parents[name]&.foreign_key&.to_s || name }
    end

    def writable(name)
      return if name == @model.inheritance_column
      return name.pluralize if @model.reflect_on_association(name.pluralize) && !@model.reflect_on_association(name)

      name if @model.method_defined?("#{name}=")
    end

    def required_columns
      columns = @model.columns.reject(&:null)
      columns.select { |column| (column.default.nil? && !column.default_function) || parent_of(column.name) }
             .map(&:name) - RailsModels.managed(@model)
    end

    def required_attributes
      always = @model.validators.reject { |validator| validator.options.key?(:if) || validator.options.key?(:unless) }
      always.select { |validator| validator.kind == :presence }.flat_map(&:attributes)
    end

    def parent_of(column)
      @parents.values.find { |it| it.foreign_key.to_s == column || (it.polymorphic? && it.foreign_type == column) }
    end

    # A writer of the model's own that is named after an association, as `phone=` is after `phone_number`.
    def shortcut(association)
      writers = @model.instance_methods(false).grep(/\A[a-z]\w{2,}=\z/).map { |name| name.to_s.chop }
      writers.sort.find { |name| name != association && association.include?(name) }
    end

    def candidates(name)
      association = @model.reflect_on_association(name)
      return @links.candidates(association) if association

      values = RailsValues.new(@model, name)
      sequence = RailsSequence.new(@model, name)
      sequences = values.unique? ? values.valid.filter_map { |value| sequence.line(value) }.uniq : []
      sequences + values.valid.map { |value| line(name, value) }
    end

    def line(name, value)
      "#{RESERVED.include?(name) ? "add_attribute(:#{name})" : name} { #{RailsValues.source(value)} }"
    end
  end
end
