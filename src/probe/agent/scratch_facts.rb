# frozen_string_literal: true

module WhenwithAgent
  # What the search must know to make rows in the scratch database, and to tell what a model answers.
  class ScratchFacts
    def initialize(project, host, models)
      @project = project
      @models = models
      STAGE.reset
      @host = STAGE.stub_const(host, Class.new(ActiveRecord::Base))
    end

    def to_h
      warm_up
      { models: [@host, *@models].map { |model| describe(model) }, classes: classes,
        extensions: @host.singleton_class.ancestors.select { |mod| @project.module?(mod) }.map(&:name),
        connection: @host.connection.class.name }
    end

    private

    # What Active Record loads on first use would load again in each fork.
    def warm_up
      I18n.t(:hello)
      @host.create!.tap(&:reload).tap(&:valid?).destroy
      @host.where(id: 1).order(:id).tap(&:first).tap(&:count).pluck(:id)
      @models.each(&:define_attribute_methods)
    end

    def classes
      [@host, ActiveRecord::Relation, @host.connection.class].map { |klass| Facts.new(@project).describe(klass) }
    end

    def describe(model)
      parents = model.reflect_on_all_associations(:belongs_to)
      keys = parents.flat_map { |link| [link.foreign_key.to_s, link.foreign_type] }
      columns = ScratchRows.columns(model).reject { |column| keys.include?(column.name) }
      { name: model.name, columns: columns.map { |it| [it.name, it.type.to_s, required?(model, it.name)] },
        parents: parents.filter_map { |link| parent(model, link) } }
    end

    def parent(model, link)
      klass = link.polymorphic? ? @host : link.klass
      [link.name, klass.name, required?(model, link.name, link.foreign_key)] if [@host, *@models].include?(klass)
    rescue NameError
      nil
    end

    def required?(model, *names)
      names.any? do |name|
        column = model.columns_hash[name.to_s]
        column && !column.null && column.default.nil? || model.validators_on(name).any? { |it| it.kind == :presence }
      end
    end
  end
end
