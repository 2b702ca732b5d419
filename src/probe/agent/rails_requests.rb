# frozen_string_literal: true

module WhenwithAgent
  # What a request spec offers a program: the verbs, the path helpers and a way to sign in.
  module RailsRequests
    VERBS = %i[get post put patch delete].freeze

    class << self
      attr_accessor :session

      def install(methods)
        STAGE.extend(self)
        STAGE.extend(Module.new.tap { |own| own.module_eval(methods) })
        Warden.test_mode! if defined?(Devise)
      end

      def reset
        @session = nil
        Warden.test_reset! if defined?(Devise)
      end

      def devise
        Devise.mappings.values.first&.class_name if defined?(Devise) && ::Rails.application.routes.routes.any?
      end

      def routes(project, models)
        all = ::Rails.application.routes.routes.to_a
        all.filter_map do |route|
          path, action = route.defaults.values_at(:controller, :action)
          controller = path && "#{path.camelize}Controller".safe_constantize
          verb = route.verb[/\w+/]&.downcase
          next unless action && verb && project.module?(controller)

          { controller: controller.name, controller_path: path, action: action, verb: verb, name: name_of(route, all),
            path: route.path.spec.to_s.delete_suffix('(.:format)'), parts: route.required_parts, model: model_of(path, models) }
        end
      end

      # In the form of `Run#readings`.
      def readings(watched)
        response = @session.response
        found = response.redirect? ? [redirect(URI(response.location), watched)] : [['status', response.status]]
        found << ['json', Values.new(150).describe(response.parsed_body)] if response.media_type == 'application/json' && response.body.present?
        found.map { |name, value| ['rails:response', name, 1, nil, value] }
      end

      private

      def name_of(route, all)
        all.find { |other| other.name && other.path.spec.to_s == route.path.spec.to_s }&.name
      end

      def model_of(path, models)
        names = [path.classify, path.classify.demodulize]
        names.find { |name| models.any? { |model| model.name == name } }
      end

      def redirect(target, watched)
        return ['location', ['string', target.path]] if target.query || target.fragment

        ['redirect', helper_for(target.path, watched) || ['string', target.path]]
      end

      def helper_for(path, watched)
        route = ::Rails.application.routes.routes.find { |found| found.name && found.verb.include?('GET') && found.path.match(path) }
        return unless route

        parts = route.path.match(path).captures.first(route.required_parts.size)
        ['call', nil, "#{route.name}_path", parts.map { |part| segment(part, watched) }]
      end

      def segment(text, watched)
        records = watched.select { |_, object| RailsRun.record?(object) }
        own = records.find { |_, record| record.to_param == text }
        return ['reference', own.first] if own

        parent = RailsRun.parents_of(records).values.find { |name, reader| records[name].public_send(reader).then { |it| RailsRun.record?(it) && it.to_param == text } }
        return ['reference', *parent] if parent

        newest = RailsEffects.counted.find { |model| model.primary_key && model.last&.to_param == text }
        newest ? ['call', newest.name, 'last', []] : ['string', text]
      end
    end

    # Gives nil for a refusal, so that the search prefers a request that succeeds.
    VERBS.each do |verb|
      define_method(verb) do |path, **options|
        status = session.public_send(verb, path, **options)
        raise session.request.env['action_dispatch.exception'] || NotImplementedError.new("status #{status}") if status >= 500

        Object.new if status < 400
      end
    end

    def session
      RailsRequests.session ||= ActionDispatch::Integration::Runner.instance_method(:create_session).bind_call(self, ::Rails.application)
    end

    def sign_in(user)
      Warden.on_next_request { |proxy| proxy.set_user(user, scope: Devise::Mapping.find_scope!(user), event: :authentication) }
    end

    def method_missing(name, *arguments, &block)
      respond_to_missing?(name) ? session.public_send(name, *arguments, &block) : super
    end
    ruby2_keywords :method_missing

    def respond_to_missing?(name, _private = false)
      name.match?(/_(path|url)\z|\A(url_for|response|cookies|follow_redirect!)\z/)
    end
  end
end
