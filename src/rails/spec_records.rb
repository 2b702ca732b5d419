# frozen_string_literal: true

# Makes records from the factories in spec/records: `create(:order, title: 'Rake')`.
module SpecRecords
  def create(name, **given)
    SpecRecords.factories.fetch(name).create(given)
  end

  def build(name, **given)
    SpecRecords.factories.fetch(name).build(given)
  end

  def attributes_for(name, **given)
    SpecRecords.factories.fetch(name).attributes(given)
  end

  class << self
    include SpecRecords

    def factories
      @factories ||= {}
    end

    def define(&block)
      instance_exec(&block)
    end

    def factory(name, **options, &block)
      factories[name] = Factory.new(options.fetch(:class, name.to_s.camelize))
      Lines.new(factories[name]).instance_exec(&block) if block
    end
  end

  # A model, and a block for each attribute that a valid record needs.
  class Factory
    attr_reader :blocks, :after_create

    def initialize(class_name)
      @class_name = class_name
      @blocks = {}
      @after_create = []
    end

    def create(given)
      build(given).tap(&:save!).tap { |record| after_create.each { |step| step.call(record) } }
    end

    def build(given)
      model.new(values(blocks.keys.reject { |name| given.key?(:"#{name}_id") }, given))
    end

    def attributes(given)
      values(blocks.keys.reject { |name| model.reflect_on_association(name) }, given)
    end

    def model
      @class_name.constantize
    end

    private

    def values(names, given)
      known = Hash.new { |all, name| all[name] = Values.new(all).instance_exec(&blocks.fetch(name)) }.update(given)
      (names | given.keys).index_with { |name| known[name] }
    end
  end

  # Gives a value that differs each time.
  class Sequence
    def initialize(format)
      @format = format || :itself.to_proc
      @number = 0
    end

    def next
      @format.call(@number += 1)
    end
  end

  # What a factory's block can say. Any other name is an attribute.
  class Lines < BasicObject
    def initialize(factory)
      @factory = factory
    end

    def add_attribute(name, &block)
      @factory.blocks[name] = block
    end

    def association(name, factory: name, **)
      add_attribute(name) { association(factory) }
    end

    def sequence(name, &format)
      sequence = Sequence.new(format)
      add_attribute(name) { sequence.next }
    end

    def after(_create, &step)
      @factory.after_create << step
    end

    def method_missing(name, &block)
      add_attribute(name, &block)
    end

    def respond_to_missing?(*)
      true
    end
  end

  # What an attribute's block can read: the other attributes.
  class Values < BasicObject
    def initialize(known)
      @known = known
    end

    def association(name, **given)
      ::SpecRecords.create(name, **given.except(:strategy))
    end

    def method_missing(name)
      @known[name]
    end

    def respond_to_missing?(*)
      true
    end
  end
end

Dir.glob('../records/*.rb', base: __dir__).sort.each { |path| require File.expand_path(path, __dir__) }
