# frozen_string_literal: true

module WhenwithAgent
  # The part of `Checkpoints` that wraps the ways to a file.
  module FileCheckpoints
    WRITES_FIRST = {
      'File' => %i[write binwrite truncate mkfifo], 'IO' => %i[write binwrite], 'Dir' => %i[mkdir rmdir unlink delete]
    }.freeze
    WRITES_ALL = {
      'File' => %i[delete unlink rename symlink link chmod chown lchmod lchown utime lutime],
      'FileUtils' => %i[rm rm_f rm_r rm_rf remove remove_entry remove_entry_secure remove_dir remove_file rmdir mkdir
                        mkdir_p makedirs mkpath touch cp cp_r copy mv move ln ln_s ln_sf install chmod chmod_R chown]
    }.freeze
    # How many arguments come before the paths, as a mode or an owner may be a text too.
    SETTINGS = { chmod: 1, chmod_R: 1, chown: 2 }.freeze
    READS = { 'File' => %i[read binread readlines foreach], 'IO' => %i[read binread readlines foreach] }.freeze
    QUESTIONS = %i[exist? file? directory? readable?].freeze
    # `Pathname` asks through `FileTest`.
    ASKS = { 'File' => QUESTIONS, 'FileTest' => QUESTIONS, 'Dir' => %i[exist?] }.freeze
    MEASURES = { 'File' => %i[size size? stat lstat symlink? zero? executable?] + Machine::FILE_TIMES }.freeze
    LISTS = %i[entries children each_child foreach glob [] open].freeze

    private

    def guard_files
      guard_writes
      guard_all(READS) { |owner, name, arguments| @files.read(owner, name, arguments.first) }
      guard_all('File' => %i[open new], 'IO' => %i[sysopen], 'Kernel' => %i[open]) { |*call| @files.opening(*call) }
      guard_all('Dir' => %i[chdir]) { |owner, name, (path)| Guards.block(owner, name) unless spec_enters?(path) }
      guard_all('File' => %i[expand_path]) { |_, _, arguments| Guards.note('home') if in_home?(arguments) }
      guard_questions
    end

    def guard_writes
      guard_all(WRITES_FIRST) { |owner, name, arguments| @files.write(owner, name, arguments.first(1)) }
      guard_all(WRITES_ALL) { |owner, name, arguments| @files.write(owner, name, arguments.drop(SETTINGS[name].to_i)) }
    end

    def in_home?(paths)
      paths.any? { |path| String === path && path.b.match?(%r{\A~(/|\z)}) } && !IN_RAILS && from_project?
    end

    def spec_enters?(path)
      String === path && Guards.owned?(path) && from_spec?
    end

    def guard_questions
      guard_all('Dir' => LISTS) { |_, _, arguments| @files.list(arguments.first) }
      guard_all(ASKS) { |owner, name, arguments| @files.ask(owner, name, arguments.first) }
      guard_all(MEASURES) do |owner, name, (path)|
        from_project? ? @files.read(owner, name, path) : @files.ask(owner, name, path)
      end
      guard_all('Kernel' => %i[test]) { |owner, name, arguments| @files.ask(owner, name, arguments[1]) }
    end
  end
end
