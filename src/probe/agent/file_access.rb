# frozen_string_literal: true

module WhenwithAgent
  # Judges a use of the file system by its path: a spec may write only in a temporary folder of its own.
  class FileAccess
    SECRET_FILE = %r{(\A|/)\.env|credentials|secrets?\b|\.(pem|key|p12)\z|database\.yml}.freeze
    # As it is before it gets its guard.
    EXISTS = FileTest.method(:exist?)
    WRITING = File::WRONLY | File::RDWR | File::CREAT
    # A project's folders that one checkout has and the next has not, and the source of a program, which a spec has.
    PASSING = %r{\A(tmp|log|coverage)(/|\z)|(\A|/)\(eval}.freeze

    def initialize(project)
      @project = project
    end

    def write(owner, name, arguments)
      foreign = arguments.flatten.select { |argument| path_of(argument)&.then { |path| !Guards.owned?(path) } }
      foreign.each { |argument| note(:changed, argument) }
      Guards.block(owner, name) if foreign.any?
    end

    def read(owner, name, argument)
      refuse_command(owner, name) if String === argument && argument.start_with?('|')
      path = path_of(argument)
      return if !ask(owner, name, argument) || Guards.owned?(path)

      Guards.note('host') if SECRET_FILE.match?(path) || outside?(path)
    end

    def opening(owner, name, arguments)
      path, mode = arguments
      Guards.block('kernel', :for_fd) if Integer === path
      mode = mode[:mode] if Hash === mode
      writes = Integer === mode ? mode.anybits?(WRITING) : mode.to_s.match?(/\A[^:]*[wa+]/)
      ask(owner, name, path) if writes && mode.to_s.start_with?('r')
      writes ? write(owner, name, [path]) : read(owner, name, path)
    end

    # Whether the path exists. One that does not may be worth making.
    def ask(owner, name, argument)
      path = path_of(argument) or return
      Guards.note('host') if PASSING.match?(path.delete_prefix("#{@project.root}/").b)
      Guards.note_look(owner, name, path) if outside?(path)
      EXISTS.call(path) || missing(owner, name, argument, path)
    end

    def list(argument)
      path = path_of(argument)
      is_lasting = bundled?(path.to_s) && !"#{path}/".start_with?("#{@project.root}/spec/")
      Guards.note('host') unless Guards.owned?(path) || is_lasting
      unmatched(argument, path) if path && !is_lasting && !IN_RAILS
    end

    private

    # `File` runs none, so there it is only a bad input, and no call to stub.
    def refuse_command(owner, name)
      owner == 'File' ? Guards.block('kernel', :command) : Guards.block(owner, name)
    end

    # A pattern that finds nothing asks for a file that it would find.
    def unmatched(argument, path)
      return note(:sought, argument) unless STAGE.folder && path.start_with?(STAGE.folder.path)

      pattern = path.match?(/[*{]/) ? path : File.join(path, '*')
      return if Guards.unarmed { Dir.glob(pattern).any? }

      found = pattern.gsub('**/', '').gsub(/\{([^,}]*)[^}]*\}/, '\1').sub(/\.\*\z/, '.txt').gsub('*', 'sample')
      Guards.note_path(:missing_file, found.delete_prefix("#{STAGE.folder.path}/"))
    end

    def missing(owner, name, argument, path)
      inside = STAGE.folder && path.delete_prefix!("#{STAGE.folder.path}/")
      kind = owner == 'Dir' || name == :directory? ? :missing_folder : :missing_file
      inside ? Guards.note_path(kind, inside) : note(:sought, argument)
      false
    end

    # As it was given, and as it may have been before the code expanded it.
    def note(use, argument)
      path = File.path(argument)
      Guards.note_path(use, path)
      Guards.note_path(:sought, path.delete_prefix("#{@project.root}/"))
    end

    def path_of(argument)
      is_path = String === argument || (Kernel === argument && argument.respond_to?(:to_path))
      Checkout.real(File.absolute_path(argument)) if is_path
    rescue ArgumentError
      nil
    end

    def outside?(path)
      !(path.start_with?("#{@project.root}/") || Guards.owned?(path) || bundled?(path))
    end

    def bundled?(path)
      [*$LOAD_PATH, *Gem.path, '/usr/share/zoneinfo'].any? { |folder| path.start_with?("#{folder}/") }
    end
  end
end
