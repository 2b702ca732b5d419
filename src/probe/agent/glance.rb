# frozen_string_literal: true

module WhenwithAgent
  # Tells in a few passes that none of many objects has changed. Most programs change none, and to ask each costs more
  # than such a program does.
  class Glance
    using State::Direct

    # Nil where the project has given one of them a `size` or the like that fails.
    def self.at(holders, state)
      new(holders, state)
    rescue StandardError
      nil
    end

    def initialize(holders, state)
      @sized, owners = holders.partition { |holder| Hash === holder || State.list?(holder) }
      @tables = @sized.grep(Hash).reject { |table| table.size > State::MAX_PAIRS }
      @lists = @sized.grep_v(Hash)
      @modules = owners.grep(Module)
      @objects = owners.grep(Object).grep_v(Module)
      @structs = owners.grep(Struct)
      @sharing = state.class_variables? ? @modules : []
      @class_variables, @variables = watched(state)
      @seen = look
    end

    def same?
      State.same?(@seen, look)
    rescue StandardError
      false
    end

    private

    def watched(state)
      all = (@modules + @objects).flat_map { |owner| state.of(owner).each_slice(2).map { |name, _| [owner, name] } }
      all.reject! { |owner, name| State.members(owner).include?(name) }
      all.partition { |_, name| name.start_with?('@@') }
    end

    def look
      seen = @sized.map(&:size)
      @tables.each { |table| seen.concat(table.flatten) }
      @lists.each { |list| seen.concat(list.to_a) }
      @structs.each { |struct| seen.concat(State::VALUES.bind_call(struct)) }
      add_variables(seen)
    end

    def add_variables(seen)
      @objects.each { |object| seen << object.whenwith_variables.size }
      @modules.each { |mod| seen << mod.instance_variables.size }
      @sharing.each { |mod| seen << mod.class_variables(false).size }
      @variables.each { |owner, name| seen << owner.whenwith_variable(name) }
      @class_variables.each { |mod, name| seen << mod.class_variable_get(name) }
      seen
    end
  end
end
