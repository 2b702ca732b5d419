# frozen_string_literal: true

module WhenwithAgent
  # Where the project keeps an absolute path, and a spec could put another.
  class Places
    MOST = 200

    # `slots` are those of a snapshot.
    def initialize(project, slots)
      @project = project
      @slots = slots
    end

    def to_a
      (@project.modules.flat_map { |mod| in_constants(mod) } + @slots.flat_map { |slot| in_slot(slot) }).first(MOST)
    end

    private

    def in_constants(mod)
      owner = Reflect.public_name(mod) or return []
      Reflect.loaded_constants(mod).flat_map do |name, value|
        holder = { holder: "#{owner}::#{name}", is_constant: true }
        Hash === value ? in_table(value, holder) : found(value, holder)
      end
    end

    # A hash in a constant is not changed but stubbed.
    def in_slot(slot)
      return [] if State.list?(slot.holder) || slot.saved.none? { |value| path_in(value) }

      source = Route.source(slot) or return []
      return in_variables(slot, source) unless Hash === slot.holder

      source.include?('.') ? in_table(slot.holder, holder: source) : []
    rescue StandardError
      []
    end

    def in_variables(slot, source)
      slot.saved.each_slice(2).flat_map do |variable, value|
        writer = "#{Route.reader(variable)}="
        slot.holder.respond_to?(writer) ? found(value, holder: source, writer: writer) : []
      end
    end

    def in_table(table, holder)
      pairs = table.size > State::MAX_PAIRS ? [] : table.flatten.each_slice(2).select { |key, _| Values.scalar?(key) }
      pairs.flat_map { |key, value| found(value, key: Values.new(1).describe(key), **holder) }
    end

    def found(value, place)
      path = path_in(value) or return []
      [{ path: path, is_pathname: !(String === value), is_outside: !path.start_with?(@project.root), **place }]
    end

    def path_in(value)
      text = defined?(Pathname) && Pathname === value ? value.to_path : value
      text.chomp('/') if String === text && text.ascii_only? && text.match?(%r{\A/[\w.][^\n]*\z})
    end
  end
end
