# frozen_string_literal: true

module WhenwithAgent
  # A factory in the making. Each error that saving gives moves one attribute on to its next candidate.
  class RailsDraft
    ATTEMPTS = 24
    RESERVED = %w[association sequence factory trait transient after before callback method initialize to_create].freeze

    attr_reader :failure

    def initialize(model, factories)
      @model = model
      @factories = factories
      @parents = model.reflect_on_all_associations(:belongs_to).to_h { |parent| [parent.name.to_s, parent] }
      @lines = {}
      @untried = {}
      @extras = []
    end

    def repair
      required.each { |name| advance(name) }
      ATTEMPTS.times do
        blamed = attempt or return polish
        return false unless blamed.any? { |name| advance(name) } || advance_any
      end
      false
    end

    def text(name)
      head = name.camelize == @model.name ? "factory :#{name}" : "factory :#{name}, class: '#{@model.name}'"
      lines = @lines.values.partition { |line| line.start_with?('association ') }.flatten + @extras
      body = lines.empty? ? "  #{head}\n" : "  #{head} do\n#{lines.map { |line| "    #{line}\n" }.join}  end\n"
      "# frozen_string_literal: true\n\nFactoryBot.define do\n#{body}end\n"
    end

    private

    def required
      columns = @model.columns.reject(&:null).select { |column| column.default.nil? && !column.default_function || parent_of(column.name) }
      present = @model.validators.select { |validator| validator.kind == :presence && (validator.options.keys & %i[if unless]).empty? }
      names = (columns.map(&:name) - RailsModels.managed(@model)) + present.flat_map(&:attributes).map(&:to_s)
      names.map { |name| attribute_for(name) }.uniq
    end

    def parent_of(column)
      @parents.values.find { |parent| [parent.foreign_key.to_s, (parent.foreign_type if parent.polymorphic?)].include?(column) }
    end

    def attribute_for(name)
      name = name.to_s[/\A\w+/].to_s
      return 'password' if name.match?(/password_digest|encrypted_password/)

      parent_of(name)&.name&.to_s || [name, name.pluralize].find { |known| @model.method_defined?("#{known}=") }
    end

    def advance(name)
      return false unless name&.match?(/\A[a-z]\w*\z/)

      change = (@untried[name] ||= candidates(name)).shift
      change = change.call if Proc === change
      change ? @lines.update(change) : @untried[name].any? && advance(name)
    end

    def advance_any
      (@parents.keys - @lines.keys).any? { |name| advance(name) } || @parents.keys.reverse.any? { |name| advance(name) }
    end

    # Gives nil if it saves, and else the attributes to blame.
    def attempt(strategy = :create)
      name = "whenwith_trial_#{FactoryBot.factories.count}"
      TOPLEVEL_BINDING.eval(text(name))
      RailsRun.trial { judge(FactoryBot.public_send(strategy, name.to_sym)) }
    rescue ActiveRecord::RecordInvalid => e
      @failure = e.message
      e.record.errors.to_hash.keys.map { |key| attribute_for(key) }
    rescue StandardError, NotImplementedError, SystemStackError, Guards::Blocked => e
      @failure = e.message.lines.first.to_s.strip[0, 200]
      [attribute_for(@failure[/constraint failed: \w+\.(\w+)|column "(\w+)"/] && (Regexp.last_match(1) || Regexp.last_match(2)))]
    end

    def judge(record)
      return record.save! && nil if record.new_record?

      stored = @model.unscoped.find(record.id)
      @stale = (@model.columns.select { |column| column.type == :integer }.map(&:name)).any? { |name| stored[name] != record[name] }
      nil
    end

    # A record that is only built must be able to save, which may take saved parents.
    def polish
      @extras << 'after(:create) { |record, _| record.reload }' if @stale
      if @lines.values.any? { |line| line.include?('association') } && attempt(:build)
        @lines.transform_values! { |line| line.sub(/\Aassociation .*/, '\0, strategy: :create').sub(/association\((.*)\)/, 'association(\1, strategy: :create)') }
      end
      true
    end

    def candidates(name)
      association = @model.reflect_on_association(name)
      return associated(name, association) if association

      values = RailsValues.new(@model, name)
      lines = values.valid.flat_map { |value| [(sequence(name, value) if values.unique?), line(name, source(value))] }
      lines.compact.map { |found| { name => found } }
    end

    def associated(name, association)
      @factories.targets(association).flat_map do |target|
        plain = lambda do
          factory = @factories.nearest(target) or next
          next { name => line(name, "[association(:#{factory})]") } if association.collection?

          { name => factory == name ? "association :#{name}" : "association :#{name}, factory: :#{factory}" }
        end
        association.collection? ? [plain] : [plain, *(@parents.keys - [name]).map { |other| -> { linked(name, target, other) } }]
      end
    end

    # Ties a parent to another parent: one lists the other, one owns the other, or both have one owner.
    def linked(name, target, other)
      return unless @lines.key?(other) && !@parents[other].polymorphic? && (factory = @factories.nearest(target))

      sibling = @parents[other].klass
      if (list = sibling.reflect_on_all_associations(:has_and_belongs_to_many).find { |found| @factories.targets(found) == [target] })
        return { other => line(other, "association(:#{@factories.nearest(sibling)}, #{list.name}: [#{name}])") }
      end

      shared = owners(target).find { |owner, klass| klass == sibling || owners(sibling)[owner] == klass }
      return { name => line(name, "#{other}.#{owners(sibling).key(target)}") } if sibling != target && owners(sibling).value?(target)

      shared && { name => line(name, "association(:#{factory}, #{shared.first}: #{shared.last == sibling && sibling != target ? other : "#{other}.#{shared.first}"})") }
    end

    def owners(model)
      model.reflect_on_all_associations(:belongs_to).reject(&:polymorphic?).to_h { |owner| [owner.name, @factories.targets(owner).first] }
    end

    def line(name, source)
      RESERVED.include?(name) ? "add_attribute(:#{name}) { #{source} }" : "#{name} { #{source} }"
    end

    def sequence(name, value)
      return "sequence(:#{name})" if Integer === value
      return unless String === value && value.match?(%r{\A[\w @.:/-]+\z})

      "sequence(:#{name}) { |n| \"#{value.sub(/(?=@)|\z/) { value.match?(/\A[A-Z][a-z]/) ? " \#{n}" : "\#{n}" }}\" }"
    end

    def source(value)
      case value
      when Time then "Time.utc(#{value.year}, #{value.month}, #{value.day}, #{value.hour})"
      when Date then "Date.new(#{value.year}, #{value.month}, #{value.day})"
      when String then value.match?(/['\\]|[^[:print:]]/) ? value.dump : "'#{value}'"
      else value.inspect
      end
    end
  end
end
