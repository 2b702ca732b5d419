# frozen_string_literal: true

module WhenwithAgent
  # What a program could lean on or change here, and a spec under `rspec` could not.
  module RailsHazards
    # Under `rspec` classes load on demand, so which of them there are, and in what order, depends on earlier examples.
    module Lineage
      %i[descendants subclasses].each do |name|
        define_method(name) do
          Guards.note('host') if Guards.armed? && RailsRun.project.own?(caller_locations(1, 1).first.path)
          super()
        end
      end
    end

    # A class that is defined in the file of another is there only once that one has loaded, which a spec can see to
    # only for a file that whenwith has read.
    module Naming
      private

      def reachable?(name, mod)
        super && RailsHazards.file_to_load(name).then { |file| file.nil? || RailsRun.project.own?(file) }
      end
    end

    # A job that is given a queue no longer follows the one that later examples set.
    module Queueing
      def queue_adapter=(adapter)
        Guards.notes << 'defines' if Guards.armed?
        super
      end
    end

    # Nil where Rails finds the constant by its name.
    def self.file_to_load(name)
      top = name[/\w+/].to_sym
      file = Object.const_source_location(top)&.first.to_s unless RailsApp.autoloaded.include?(top)
      file if file&.start_with?(::Rails.root.join('app').to_s)
    end

    def self.install
      Reflect.singleton_class.prepend(Naming)
      Reflect.forget_names
      ActiveRecord::Base.singleton_class.prepend(Lineage) if RailsDatabase.used?
      ActiveJob::Base.tap(&:queue_adapter).singleton_class.prepend(Queueing) if defined?(ActiveJob::Base)
    end
  end
end
