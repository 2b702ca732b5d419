# frozen_string_literal: true

module WhenwithAgent
  # Standard input, which under a terminal would wait for ever.
  class Input < StringIO
    READERS = %i[gets read readline readlines getc readchar getbyte readbyte each_line each_char each_byte each
                 readpartial read_nonblock sysread eof? getch getpass noecho].freeze
    REAL = $stdin

    class << self
      # Under RSpec `STDIN` is `$stdin`, so a stub of the one serves for both.
      def install
        input = $stdin = new
        READERS.select { |name| REAL.respond_to?(name) }.each do |name|
          define_method(name) { |*| Guards.armed? ? Guards.block('$stdin', name) : nil }
          REAL.define_singleton_method(name) { |*arguments, &block| input.__send__(name, *arguments, &block) }
        end
      end

      # A library in C reads the descriptor itself. That shows where it is a file, which each process opens for itself.
      def lay_bait
        REAL.reopen(__FILE__)
      end

      def check
        return if !Guards.armed? || REAL.pos.zero?

        Guards.record('kernel', :read)
        Guards.unarmed { lay_bait }
      rescue IOError, SystemCallError
        nil
      end
    end
  end
end
