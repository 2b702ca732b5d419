# frozen_string_literal: true

module WhenwithAgent
  # The routes that lead to the project's controllers.
  class RailsRoutes
    def initialize(project, models)
      @project = project
      @models = models.map(&:name)
      @all = ::Rails.application.routes.routes.to_a
      @names = @all.select(&:name).reverse.to_h { |route| [route.path.spec.to_s, route.name] }
    end

    # Of the routes to one action, those with a helper are first.
    def to_a
      return [] if RailsApp.skips_controllers

      @all.filter_map { |route| describe(route) }.partition { |route| route[:name] }.flatten
    end

    private

    def describe(route)
      path, action = route.defaults.values_at(:controller, :action)
      controller = path && "#{path.camelize}Controller".safe_constantize
      return unless action && route.verb.present? && @project.module?(controller)

      { controller: controller.name, controller_path: path, action: action, model: model_of(path), **address(route) }
    end

    def address(route)
      pattern = route.path.spec.to_s
      { verb: route.verb[/\w+/].downcase, name: @names[pattern], path: pattern.delete_suffix('(.:format)'),
        parts: route.required_parts }
    end

    def model_of(path)
      ([path.classify, path.classify.demodulize] & @models).first
    end
  end
end
