# frozen_string_literal: true

module WhenwithAgent
  # The clock, the time zone and chance. The second variant differs in what a spec does not set,
  # to show what depends on that.
  module World
    ZONES = %w[AAA0 BBB-9:30].freeze
    SEED = 1
    FIRST_DRAW = Random.new(SEED).rand

    class << self
      def install
        Time.singleton_class.prepend(clock(:now) { |time| time })
        Date.singleton_class.prepend(clock(:today, &:to_date)) if defined?(Date.today)
        DateTime.singleton_class.prepend(clock(:now, &:to_datetime)) if defined?(DateTime.now)
        Random.singleton_class.prepend(entropy(:urandom))
        SecureRandom.singleton_class.prepend(entropy(:gen_random)) if defined?(SecureRandom)
      end

      def enter(variant)
        ENV['TZ'] = ZONES[variant] unless @variant == variant
        @variant = variant
        @entropy = nil
        srand(seeded? ? SEED : SEED + variant)
      end

      def leave
        Guards.note('seed') if seeded? && !Random.rand.eql?(FIRST_DRAW)
      end

      def now
        Time.local(2024, 5, 15, 12)
      end

      def bytes(count)
        (@entropy ||= Random.new(@variant + 7)).bytes(count)
      end

      private

      # Factories draw lots too, and what they make up is not to be pinned.
      def seeded?
        !defined?(::Rails) && !defined?(::Faker)
      end

      def clock(name, &convert)
        Module.new do
          define_method(name) do |*arguments, **options|
            next super(*arguments, **options) unless Guards.armed?

            Guards.note(name == :today ? 'today' : 'now')
            convert.call(World.now)
          end
        end
      end

      def entropy(name)
        Module.new { define_method(name) { |count| Guards.armed? ? World.bytes(count) : super(count) } }
      end
    end
  end
end
