# frozen_string_literal: true

module WhenwithAgent
  # What holds only today or on this machine. Runs are made to disagree on it, so that none of it is pinned.
  module Machine
    FILE_TIMES = %i[atime mtime ctime birthtime].freeze
    # A year, a month, a day, an hour, a minute and a second.
    STRIDE = 34_304_461
    # A file has this time only because a program has given it that.
    LONG_AGO = Time.utc(2020, 1, 1)

    # Of a path, an open file or a status.
    module FileTimes
      FILE_TIMES.each { |name| define_method(name) { |*path| Machine.file_time(super(*path)) } }
    end

    # Where a file lies, and whose it is.
    module Status
      %i[dev ino uid gid blksize blocks].each do |name|
        define_method(name) { World.other_ids? ? (super().to_i * 2) + 1 : super() }
      end
    end

    # In the second world root is someone else, and anyone else is root.
    module Users
      %i[uid euid gid egid].each do |name|
        define_method(name) do
          next super() unless World.other_ids?

          super().zero? ? 1000 : 0
        end
      end
    end

    # `Time.new` is `Time.now`, and a spec can say so. Rails' own way to stop the clock may leave it running.
    module NewTimes
      def new(*arguments)
        return super unless arguments.empty? && equal?(Time) && Guards.armed?
        return super + Machine.drift if defined?(::Rails.application)

        Guards.note('new time')
        now
      end
      ruby2_keywords :new
    end

    # A text that gives no year gets today's, whatever is stubbed.
    module Dates
      PARTS = %i[mon mday yday wday cweek cwday hour min sec].freeze

      { parse: :_parse, strptime: :_strptime }.each do |name, reader|
        define_method(name) do |*arguments, **options|
          parts = __send__(reader, *arguments.first(2)) if Guards.armed? && String === arguments.first
          Guards.note('host') if parts&.keys&.intersection(PARTS)&.any? && parts.slice(:year, :cwyear, :seconds).empty?
          super(*arguments, **options)
        end
      end
    end

    class << self
      # A file may keep these as it loads, before any guard could ask for a stub. No text that holds them is pinned.
      def hide_names
        Socket.singleton_class.prepend(Module.new { define_method(:gethostname) { +'whenwith-host' } })
        Etc.singleton_class.prepend(Module.new { define_method(:getlogin) { +'whenwith-user' } })
      end

      def install(project)
        @project = project
        @runs = 0
        [File.singleton_class, File, File::Stat].each { |holder| holder.prepend(FileTimes) }
        File::Stat.prepend(Status)
        Process.singleton_class.prepend(Users)
        Time.singleton_class.prepend(NewTimes)
        Date.singleton_class.prepend(Dates) if defined?(Date.strptime)
      end

      def advance
        @runs += 1
      end

      # C keeps the number of its last error until the next one, and a binding can read it.
      def leave_error_number
        FileTest.pipe?("#{File::NULL}/none") if World.second? && (defined?(::FFI) || defined?(::Fiddle))
      end

      def file_time(real)
        return real if real == LONG_AGO

        Guards.note('file time')
        real + drift(3)
      end

      # In seconds, and other in each run. Rails itself must see real times, or it would reload the code.
      def drift(depth = 2)
        return 0 unless Guards.armed?
        return 0 if defined?(::Rails.application) && !@project.own?(caller_locations(depth, 1).first&.path)

        ((@runs % 7) * STRIDE) + @runs
      end
    end
  end
end
