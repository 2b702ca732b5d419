# frozen_string_literal: true

module WhenwithAgent
  # Keeps the keys that OpenSSL makes, as each takes as long as hundreds of programs and no step counts that.
  # Within a program or an example no two are the same, nor does one world have the other's.
  module Keys
    # OpenSSL takes as long to read a key as the project's code does for this many steps.
    READING_STEPS = 2000

    class << self
      # A key stands in for its own parameters. That is near enough for a search, but not for a check.
      def install(is_search)
        return unless defined?(OpenSSL::PKey.generate_key)

        OpenSSL::PKey.singleton_class.prepend(Whole)
        return unless is_search

        OpenSSL::PKey.singleton_class.prepend(Parameters)
        OpenSSL::X509::Store.prepend(Authorities)
        OpenSSL::PKey.singleton_class.prepend(Reading)
        [OpenSSL::PKey::RSA, OpenSSL::PKey::DSA, OpenSSL::PKey::EC].each { |kind| kind.prepend(Building) }
      end

      def enter(variant)
        @variant = variant
        @count = 0
      end

      # Each session is a new process, so the keys are kept in files.
      def kept(kind, &make)
        return yield unless Guards.armed? && @count

        name = OpenSSL::Digest.hexdigest('SHA1', [kind, @variant, @count += 1].inspect)
        path = File.join(Guards::Scratch::FOLDER, "#{name}.pem")
        ((@read ||= {})[name] ||= Guards.unarmed { OpenSSL::PKey.read(stored(path, &make)) }).dup
      end

      def charge(source)
        $__w.charge(READING_STEPS) if Guards.armed? && String === source
      end

      private

      def stored(path)
        return File.read(path) if File.exist?(path)

        yield.private_to_pem.tap do |text|
          part = "#{path}.#{Process.pid}"
          File.write(part, text)
          File.rename(part, path)
        end
      end
    end

    # Other kinds are quick to make.
    module Whole
      def generate_key(*arguments)
        arguments.first == 'RSA' ? Keys.kept(arguments) { super } : super
      end
    end

    # Any kind of key, from its text.
    module Reading
      def read(*arguments)
        Keys.charge(arguments.first)
        super
      end
    end

    # The same for one kind.
    module Building
      def initialize(*arguments)
        Keys.charge(arguments.first)
        super
      end
    end

    # HTTP clients read the machine's certificates for each connection, and a search has no peer to check with them.
    module Authorities
      def set_default_paths; end
    end

    # DSA and DH spend their time on these.
    module Parameters
      def generate_parameters(*arguments)
        %w[DSA DH].include?(arguments.first) ? Keys.kept(arguments) { generate_key(super) } : super
      end
    end
  end
end
