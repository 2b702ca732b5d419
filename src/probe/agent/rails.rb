# frozen_string_literal: true

module WhenwithAgent
  # Boots a Rails application so that it writes only under the scratch folder, and readies it for programs.
  module RailsApp
    PARTS = %w[values breaches links blueprint draft factories journal mould cache state scope sample models effects
               references routes requests ids results fixtures maker matchers hazards hooks run sequence
               updates].freeze

    # Carries the test database's address out of a boot that was started only to learn it.
    class Located < Exception; end

    # Runs once `config/application.rb` is read, and before any initializer.
    module Initializing
      def initialize!(*)
        RailsApp.redirect(config)
        super
      end
    end

    # `maintain_test_schema!` would rebuild the database in a subprocess.
    module Migrations
      def load_schema_if_pending!
        respond_to?(:check_all_pending!) ? check_all_pending! : check_pending!
      end
    end

    # Loading and exploring, as a Rails application needs them.
    module Serving
      private

      def boot
        RailsApp.await(@settings[:rails])
        super
      end

      # The files must be there before the sandbox is told of the boot, which then keeps them.
      def announce(facts)
        RailsDatabase.copy_for(@channels.size)
        super
      end

      def session(channel)
        RailsDatabase.channel = channel
        super
      end

      def give_up(error)
        return reply(database: error.message) && exit!(0) if Located === error

        @stage = RailsDatabase::Refused === error ? 'database' : 'rails' if @stage == 'helper'
        super
      end

      def explore
        facts = super
        facts[:rails] = RailsApp.facts
        RailsCache.forget_statements if RailsApp.facts
        RailsDatabase.disconnect
        facts
      end

      def warm_up
        RailsApp.warm_up(@project, @settings)
        super
      end
    end

    # Whatever a suite writes outside its examples, as loading fixtures does, is undone too.
    module Checking
      def call
        RailsDatabase.used? && !RailsDatabase.sqlite? ? RailsDatabase.rolled_back { super } : super
      end
    end

    # Files load by Rails' own rules.
    module Loading
      def load_helper
        super
        subjects = @settings[:load].map { |id| @settings[:files][id].first }
        RailsApp.skip_controllers if @settings[:search] && subjects.none?(/controller/)
        RailsApp.loaded(@settings[:search])
      end
    end

    class << self
      # `autoloaded` are the top-level constants that a spec can name, whichever files have been loaded.
      attr_reader :facts, :settings, :autoloaded, :skips_controllers

      def await(settings)
        @settings = settings
        name = Module.instance_method(:name)
        trace = TracePoint.new(:class) do |point|
          next unless name.bind_call(point.self) == 'Rails::Application'

          trace.disable
          point.self.prepend(Initializing)
        end
        trace.enable
      end

      def redirect(config)
        raise RailsDatabase::Refused, "Rails starts in #{::Rails.env}, not in test" unless ::Rails.env.test?

        redirect_files(config)
        RailsDatabase.redirect(config) if defined?(ActiveRecord::Railtie)
        raise Located, RailsDatabase.address.to_s if @settings[:locate]

        ActiveSupport.on_load(:active_record) { ActiveRecord::Migration.singleton_class.prepend(Migrations) }
      end

      def skip_controllers
        @skips_controllers = true
        ::Rails.autoloaders.main&.do_not_eager_load(::Rails.application.paths['app/controllers'].existent)
      end

      def loaded(is_search)
        ActiveRecord::Migration.load_schema_if_pending! if RailsDatabase.used?
        RailsDatabase.require_transactions
        # Code may ask for the level, so specs are checked with the project's own.
        ::Rails.logger.level = :fatal if is_search
        Support.load_all(@settings[:support])
        load_ahead(is_search)
        RailsDatabase.disconnect
      end

      def warm_up(project, settings)
        subjects = settings[:load].map { |id| File.join(project.root, settings[:files][id].first) }
        PARTS.each { |name| require_relative "rails_#{name}" }
        RailsHazards.install
        RailsRun.install(project, subjects)
        RailsRequests.warm_up if subjects.any?(/_controller\.rb\z/)
        settings[:state][:memos] |= framework_memos
        @facts = RailsRun.facts
      end

      private

      # Active Record fills variables on each model as it is used, and the project may use their names for its own.
      def framework_memos
        RailsDatabase.models.flat_map(&:instance_variables).uniq.map(&:to_s)
      end

      def redirect_files(config)
        config.paths['log'] = File::NULL
        config.paths['tmp'] = Dir.tmpdir
        config.cache_store = :memory_store if Array(config.cache_store).first == :file_store
        config.secret_key_base = 'test' * 16 unless config.instance_variable_get(:@secret_key_base)
      end

      # What loads late would load again in each fork. A search readies only the models that it is about.
      def load_ahead(is_search)
        load_everything
        I18n.t(:hello)
        RailsDatabase.models.each(&:columns).each { |model| model.define_attribute_methods unless is_search }
      end

      # A file that fails is reported when it is asked for.
      def load_everything
        @autoloaded = Object.constants
        ::Rails.application.eager_load!
      rescue StandardError, ScriptError
        nil
      end
    end

    Server.prepend(Serving)
    Project.prepend(Loading)
    Suite.prepend(Checking)
  end
end
