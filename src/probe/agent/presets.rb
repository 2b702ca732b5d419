# frozen_string_literal: true

module WhenwithAgent
  # What the project has taken from the environment, and what each part of that is where no variable is set.
  class Presets
    # `slots` are those of a snapshot.
    def initialize(settings, slots)
      @settings = settings
      @slots = slots
      # A memo that reads the variable itself is filled under a stub of `ENV`.
      @members = settings[:members].reject { |_, variable| KeptVariables.all.include?(variable) }.map(&:first)
    end

    def to_h
      { tuned: constants, presets: of_modules + @slots.flat_map { |slot| held_in(slot) },
        kept_variables: KeptVariables.all }
    end

    private

    # With those that tell the platform.
    def constants
      (@settings[:tuned] | @settings[:flags]).select { |name| Reflect.loaded?(name) }.map do |name|
        value = Reflect.loaded(name)
        value = value ? true : false if @settings[:flags].include?(name)
        [name, Values.new(8).describe(value)]
      end
    end

    def of_modules
      @settings[:presets].filter_map { |owner, name| accessor(Reflect.loaded(owner), owner, name) }
    end

    def held_in(slot)
      return [] if @members.empty? || Module === slot.holder || State.list?(slot.holder)

      source = Route.source(slot) or return []
      return entries(slot.holder, source) if Hash === slot.holder

      @members.uniq.filter_map { |name| accessor(slot.holder, source, name) }
    end

    def entries(table, source)
      table.filter_map do |key, value|
        next unless (Symbol === key || String === key) && @members.include?(key.to_s)

        { holder: source, name: key.to_s, key: Values.new(1).describe(key), value: Values.new(8).describe(value) }
      end
    end

    def accessor(holder, source, name)
      found = Runner.attempt do
        next unless holder.respond_to?(name) && holder.respond_to?("#{name}=")

        { holder: source, name: name, value: Values.new(8).describe(holder.public_send(name)) }
      end
      found if Hash === found
    end
  end
end
