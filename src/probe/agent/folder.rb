# frozen_string_literal: true

module WhenwithAgent
  # A program's temporary folder, and what the call did in it.
  class Folder
    MAX_ENTRIES = 12
    MAX_BYTES = 100_000
    # In characters of a spec.
    MAX_WIDTH = 80
    FOLDER_WIDTH = 9
    SPARE = 'spare'
    # A program may have stubbed the constant.
    VARIABLES = ENV

    # The part of `Stage` that gives a program its folder.
    module Staging
      attr_reader :folder
      attr_writer :folder_name

      def temporary_folder
        (@folder = Folder.new(@folder_name)).path
      end

      def enter_folder
        before = Dir.pwd
        @undo << -> { Guards.unarmed { Dir.chdir(before) } }
        Guards.unarmed { Dir.chdir(@folder.path) }
      end

      def enter_home
        before = VARIABLES.fetch('HOME', nil)
        @undo << -> { Guards.unarmed { VARIABLES['HOME'] = before } }
        Guards.unarmed { VARIABLES['HOME'] = @folder.path }
      end

      def file_changes
        @folder ? @folder.changes : []
      end
    end

    # A name from `Dir.mktmpdir` may hold any of these.
    LETTERS = [*'a'..'z', *'0'..'9'].join.freeze

    attr_reader :path

    # What a scan shows is never pinned. A mutant gets the path that the code itself had, so that the two compare.
    # The workers of a Rails application have one scratch folder between them, and so no spare one.
    def self.name_for(mode, mutant, baseline)
      return if defined?(::Rails.application)
      return SPARE if mode == 'scan'
      return baseline&.folder_name || SPARE unless mutant.negative?

      new_name.tap { |name| baseline&.folder_name = name }
    end

    # One that no run has had, as code may remember a file by its path. It is as long as those of `Dir.mktmpdir`.
    def self.new_name
      format('whenwith-%<pid>07d%<count>06d', pid: Process.pid, count: @names = @names.to_i + 1)
    end

    def self.remove(path)
      File.lstat(path).directory? ? Dir.rmdir(path) : File.unlink(path)
    rescue SystemCallError
      FileUtils.rm_rf(path)
    end

    # To make and remove one takes longer than most programs, so a spare one is emptied and given the name.
    # The worlds differ in the length of its name, its letters and its depth, so that nothing which follows from those
    # is pinned.
    def initialize(name)
      home = World.second? ? "#{Guards::Scratch::FOLDER}/deeper" : Guards::Scratch::FOLDER
      @path = (Guards.unarmed { borrow(home, World.second? ? "#{LETTERS}#{name}" : name) } if name) || fresh
    end

    def give_back
      File.rename(path, @spare) if @spare
    rescue SystemCallError
      Folder.remove(path)
    end

    # The pieces of a text between the places that hold its path. A spec has them on one line.
    def around(text)
      pieces = text.split(path, -1) if text.include?(path)
      ['folder', pieces] if pieces && pieces.sum(&:size) + (pieces.size * FOLDER_WIDTH) <= MAX_WIDTH
    end

    def mark
      @before = entries
    end

    # As readings: the content of a file, `:directory`, or nil where there is nothing.
    def changes
      after = entries
      names = (@before.keys | after.keys).reject { |name| @before[name] == after[name] }
      names.reject { |name| names.any? { |other| other.start_with?("#{name}/") } }.map do |name|
        ['tmpdir', name, Readers::STATE, *Values.new(2, folder: self).list([@before[name], after[name]])]
      end
    end

    def written
      entries.reject { |name, content| @before[name] == content }.values
    end

    def entries
      Guards.unarmed do
        Dir.glob('**/*', base: path).sort.first(MAX_ENTRIES).to_h { |name| [name, read("#{path}/#{name}")] }
      end
    end

    private

    def fresh
      World.second? ? Dir.mktmpdir('d' * 12, Dir.mktmpdir) : Dir.mktmpdir('d')
    end

    # Nil if a program has spoilt the spare one.
    def borrow(home, name)
      spare = "#{home}/#{SPARE}"
      return unless emptied?(spare)

      @spare = spare if name != SPARE && File.rename(spare, "#{home}/#{name}")
      Guards.keep("#{home}/#{name}")
    rescue SystemCallError
      nil
    end

    def emptied?(folder)
      FileUtils.mkdir_p(folder, mode: 0o700) unless File.exist?(folder)
      return false unless File.lstat(folder).mode == 0o40700

      left = Dir.children(folder).each { |name| Folder.remove("#{folder}/#{name}") }
      left.empty? || Dir.empty?(folder)
    end

    def read(entry)
      return :directory if File.directory?(entry)
      return unless File.file?(entry) && File.readable?(entry)

      bytes = File.binread(entry, MAX_BYTES) || ''.b
      bytes.dup.force_encoding(Encoding::UTF_8).then { |text| text.valid_encoding? ? text : bytes }
    end
  end
end
