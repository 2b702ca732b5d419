# frozen_string_literal: true

module WhenwithAgent
  # What RSpec offers a program: the verbs, the path helpers, a way to sign in, and a view.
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

      # The first request builds the middleware and compiles the layout, which each fork would do again.
      def warm_up
        RailsRun.trial { STAGE.session.get('/') }
      rescue StandardError, Guards::Blocked
        nil
      end

      def devise
        Devise.mappings.values.first&.class_name if defined?(Devise) && ::Rails.application.routes.routes.any?
      end

      # In the form of `Run#readings`.
      def readings
        response = @session.response
        found = response.redirect? ? [redirect(URI(response.location))] : [['status', response.status]]
        is_json = response.media_type == 'application/json' && response.body.present?
        found << ['json', Values.new(150).describe(response.parsed_body)] if is_json
        (found + flash).map { |name, value| ['rails:response', name, 1, nil, value] }
      end

      private

      # A page that is rendered has used its messages up, and what Devise says to a stranger is not the action's.
      def flash
        is_own = @session.response.redirect? && !@session.request.env.key?('warden.options')
        messages = is_own ? @session.request.flash.to_hash : {}
        messages.select { |_, text| String === text }.first(1).map do |kind, text|
          ["flash #{kind}", Values.new(1).describe(text.to_str)]
        end
      rescue NoMethodError
        []
      end

      def redirect(target)
        return ['location', Values.new(1).describe(target.path)] if target.query || target.fragment

        ['redirect', helper_for(target.path) || Values.new(1).describe(target.path)]
      end

      def helper_for(path)
        routes = ::Rails.application.routes.routes
        route = routes.find { |found| found.name && found.path.match(path) && get?(found, routes) } or return
        parts = route.path.match(path).captures.compact
        ['call', nil, "#{route.name}_path", parts.map { |part| segment(part) }]
      end

      def get?(route, routes)
        routes.any? { |other| other.verb.include?('GET') && other.path.spec.to_s == route.path.spec.to_s }
      end

      def segment(text)
        RailsRun.references.param(text) || begin
          newest = RailsEffects.counted.each_value.find { |model| model.primary_key && model.last&.to_param == text }
          newest ? ['call', newest.name, 'last', []] : ['string', text]
        end
      end
    end

    # Gives nil for a refusal, so that the search prefers a request that succeeds.
    VERBS.each do |verb|
      define_method(verb) do |path, **options|
        status = session.public_send(verb, path, **options)
        raise session.request.env.fetch('action_dispatch.exception') { NotImplementedError.new } if status >= 500

        Object.new if status < 400
      end
    end

    def session
      RailsRequests.session ||=
        ActionDispatch::Integration::Runner.instance_method(:create_session).bind_call(self, ::Rails.application)
    end

    # As in a helper spec.
    def helper
      ActionView::TestCase::TestController.new.view_context
    end

    def sign_in(user)
      scope = Devise::Mapping.find_scope!(user)
      Warden.on_next_request { |proxy| proxy.set_user(user, scope: scope, event: :authentication) }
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
