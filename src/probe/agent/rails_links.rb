# frozen_string_literal: true

module WhenwithAgent
  # The lines of a factory that could fill an association, the plainest first.
  class RailsLinks
    def initialize(model, factories, lines)
      @model = model
      @factories = factories
      @lines = lines
    end

    # Each candidate is a proc that gives a line, or nil, as the lines so far allow.
    def candidates(association)
      name = association.name.to_s
      @factories.targets(association).flat_map do |target|
        next [-> { child(association, target) }] unless association.belongs_to?

        others = @model.reflect_on_all_associations(:belongs_to).reject(&:polymorphic?) - [association]
        links = others.map { |other| -> { linked(name, target, other) } }
        [-> { listed_by_owner(name, target) }, -> { plain(name, target) }, *links]
      end
    end

    # The `belongs_to` of a model whose other end takes it along when it is destroyed.
    def self.owners(model)
      model.reflect_on_all_associations(:belongs_to).reject(&:polymorphic?).select do |parent|
        !model.ancestors.include?(parent.klass) && parent.klass.reflect_on_all_associations.any? do |child|
          child.options[:dependent].to_s.match?(/destroy|delete/) && model.name == child.class_name
        end
      rescue NameError
        false
      end
    end

    private

    def plain(name, target)
      factory = @factories.nearest(target) or return

      factory == name ? "association :#{name}" : "association :#{name}, factory: :#{factory}"
    end

    # A record that is given an owner must still be valid, so it takes one of those that its owner lists.
    def listed_by_owner(name, target)
      owner = RailsLinks.owners(@model).find { |found| @lines.key?(found.name.to_s) && list_of(target, found) }
      owner && linked(name, target, owner)
    end

    def list_of(target, other)
      lists = other.klass.reflect_on_all_associations(:has_and_belongs_to_many)
      lists.find { |found| @factories.targets(found) == [target] }
    end

    def child(association, target)
      factory = @factories.nearest(target) or return

      association.collection? ? "#{association.name} { [association(:#{factory})] }" : plain(association.name, target)
    end

    def linked(name, target, other)
      line = @lines[other.name.to_s]
      return if line.nil? || line.match?(/\{.*\b#{name}\b/) || !(factory = @factories.nearest(target))

      source = listed(factory, target, other) || borrowed(target, other) || sharing(factory, target, other)
      source && "#{name} { #{source} }"
    end

    # The other parent lists those that it allows.
    def listed(factory, target, other)
      list = list_of(target, other) or return
      list = "#{other.name}.#{list.name}"
      "#{list}.first || #{RailsMaker.library}.create(:#{factory}).tap { |record| #{list} << record }"
    end

    # It is the other parent, or that one's parent.
    def borrowed(target, other)
      return (other.name.to_s if RailsLinks.owners(target).empty?) if other.klass == target

      parents(other.klass).key(target)&.then { |name| "#{other.name}.#{name}" }
    end

    # It belongs to the other parent, or both have one owner.
    def sharing(factory, target, other)
      own = parents(target)
      name = own.key(other.klass) unless other.klass == target
      return "association(:#{factory}, #{name}: #{other.name})" if name

      name = RailsLinks.owners(target).map(&:name).find { |owner| parents(other.klass)[owner] == own[owner] }
      name && "association(:#{factory}, #{name}: #{other.name}.#{name})"
    end

    def parents(model)
      found = model.reflect_on_all_associations(:belongs_to).reject(&:polymorphic?)
      found.to_h { |parent| [parent.name, @factories.targets(parent).first] }
    end
  end
end
