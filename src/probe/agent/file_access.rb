# frozen_string_literal: true

module WhenwithAgent
  # Judges a use of the file system by its path: a spec may write only in a temporary folder of its own.
  class FileAccess
    SECRET_FILE = %r{(\A|/)\.env|credentials|secrets?\b|\.(pem|key|p12)\z|database\.yml}.freeze
    WRITING = File::WRONLY | File::RDWR | File::CREAT

    def initialize(project)
      @project = project
    end

    def write(owner, name, arguments)
      paths = arguments.flatten.filter_map { |argument| path_of(argument) }
      Guards.block(owner, name) unless paths.all? { |path| Guards.owned?(path) }
    end

    def read(owner, name, argument)
      Guards.block(owner, name) if String === argument && argument.start_with?('|')
      path = path_of(argument)
      return if path.nil? || Guards.owned?(path) || !File.exist?(path)

      Guards.note('host') if SECRET_FILE.match?(path) || !(path.start_with?("#{@project.root}/") || bundled?(path))
    end

    def opening(owner, name, arguments)
      path, mode = arguments
      Guards.block('kernel', name) if Integer === path
      mode = mode[:mode] if Hash === mode
      writes = Integer === mode ? mode.anybits?(WRITING) : mode.to_s.match?(/\A[^:]*[wa+]/)
      writes ? write(owner, name, [path]) : read(owner, name, path)
    end

    def list(argument)
      path = path_of(argument)
      Guards.note('host') unless Guards.owned?(path) || bundled?(path.to_s)
    end

    private

    def path_of(argument)
      File.expand_path(argument) if String === argument || (Kernel === argument && argument.respond_to?(:to_path))
    end

    def bundled?(path)
      [*$LOAD_PATH, *Gem.path, '/usr/share/zoneinfo'].any? { |folder| path.start_with?("#{folder}/") }
    end
  end
end
