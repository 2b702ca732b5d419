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
        [name, PortableValues.new(8).describe(value)]
      end
    end

    def of_modules
      @settings[:presets].filter_map { |owner, name| accessor(Reflect.loaded(owner), owner, name) }
    end

    # The way to it is followed only if it holds one, as a reader may change what it gives.
    def held_in(slot)
      names = members_of(slot)
      source = Route.source(slot) unless names.empty?
      return [] unless source

      holder = slot.holder
      names.filter_map { |name| Hash === holder ? entry(holder, source, name) : accessor(holder, source, name) }
    end

    def members_of(slot)
      return [] if Module === slot.holder || State.list?(slot.holder)

      names = slot.saved.each_slice(2).map(&:first).select { |name| Symbol === name || String === name }
      names = names.map { |name| name.to_s.delete('@') } unless Hash === slot.holder
      names.select { |name| @members.include?(name.to_s) }
    end

    def entry(table, source, key)
      { holder: source, name: key.to_s, key: PortableValues.new(1).describe(key),
        value: PortableValues.new(8).describe(table[key]) }
    end

    def accessor(holder, source, name)
      found = Runner.attempt do
        next unless holder.respond_to?(name) && holder.respond_to?("#{name}=")

        { holder: source, name: name, value: PortableValues.new(8).describe(holder.public_send(name)) }
      end
      found if Hash === found
    end
  end
end
