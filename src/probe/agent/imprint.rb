# frozen_string_literal: true

module WhenwithAgent
  # All that some objects hold, at any depth, as a flat list. Taking it runs none of the project's code.
  class Imprint
    using State::Direct

    MAX_ITEMS = 800
    # A collection with more is taken to be one of the project's tables, and stands for itself.
    MAX_MEMBERS = 100
    FLATTEN = Hash.instance_method(:flatten)
    MEMBERS = Struct.instance_method(:to_a)
    BOUNDS = %i[begin end exclude_end?].map { |name| Range.instance_method(name) }.freeze
    STREAM = %i[string pos closed?].map { |name| StringIO.instance_method(name) }.freeze

    # Nil if they hold too much, or something whose state is hidden.
    def self.of(objects, project)
      catch(:whenwith_hidden) { new(objects, project) }
    end

    def initialize(objects, project)
      @project = project
      @items = []
      @tables = []
      @seen = {}.compare_by_identity
      add(objects)
      @seen = nil
    end

    def same?(other)
      State.same?(@items, other.items) && @tables.zip(other.tables).all? { |own, theirs| own.equal?(theirs) }
    end

    protected

    attr_reader :items, :tables

    private

    def add(value)
      case value
      when nil, Symbol, Integer, true, false, Float, Module then @items << value
      when String then @items << String.new(value) << value.encoding
      when Object then @seen.key?(value) ? @items << :seen << @seen[value] : add_object(value)
      else throw :whenwith_hidden
      end
    end

    def add_object(object)
      throw :whenwith_hidden if (@seen[object] = @items.size) > MAX_ITEMS

      variables = object.whenwith_variables
      @items << object.whenwith_class << variables
      add_contents(object, variables)
      variables.each { |name| add(object.whenwith_variable(name)) }
    end

    def add_contents(object, variables)
      members = members_of(object)
      return add_members(object, members) if members

      case object
      when Time, Regexp, Rational then @items << object
      when Proc, Thread::Mutex then nil
      when Exception then throw :whenwith_hidden
      else throw :whenwith_hidden if variables.empty? && !@project.module?(object.whenwith_class)
      end
    end

    def members_of(object)
      case object
      when Array then Array.new(object)
      when Hash then FLATTEN.bind_call(object)
      when Struct then MEMBERS.bind_call(object)
      when Range then BOUNDS.map { |reader| reader.bind_call(object) }
      when StringIO then STREAM.map { |reader| reader.bind_call(object) }
      end
    end

    def add_members(collection, members)
      @items << members.size
      members.size > MAX_MEMBERS ? @tables << collection : members.each { |member| add(member) }
    end
  end
end
