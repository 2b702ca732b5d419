# frozen_string_literal: true

module WhenwithAgent
  # A program's temporary folder, and what the call did in it.
  class Folder
    MAX_ENTRIES = 12
    MAX_BYTES = 100_000
    SHARED = File.join(Guards::Scratch::FOLDER, 'shared').freeze

    # The part of `Stage` that gives a program its folder.
    module Staging
      attr_reader :folder
      attr_writer :shares_folder

      def temporary_folder
        (@folder = Folder.new(@shares_folder)).path
      end

      def enter_folder
        before = Dir.pwd
        @undo << -> { Guards.unarmed { Dir.chdir(before) } }
        Guards.unarmed { Dir.chdir(@folder.path) }
      end

      def file_changes
        @folder ? @folder.changes : []
      end
    end

    attr_reader :path

    # To make and remove one takes longer than most programs, so those whose results are never pinned share one.
    def initialize(is_shared)
      @path = (Guards.unarmed { shared } if is_shared) || fresh
    end

    def mark
      @before = entries
    end

    # As readings: the content of a file, `:directory`, or nil where there is nothing.
    def changes
      after = entries
      names = (@before.keys | after.keys).reject { |name| @before[name] == after[name] }
      names.reject { |name| names.any? { |other| other.start_with?("#{name}/") } }.map do |name|
        ['tmpdir', name, Readers::STATE, *Values.new(2).list([@before[name], after[name]])]
      end
    end

    def written
      entries.reject { |name, content| @before[name] == content }.values
    end

    private

    # The worlds differ in the length of its name and in its depth, so that nothing which follows from those is pinned.
    def fresh
      World.second? ? Dir.mktmpdir('d' * 12, Dir.mktmpdir) : Dir.mktmpdir('d')
    end

    # Nil if a program has spoilt it.
    def shared
      Dir.mkdir(SHARED, 0o700) unless File.exist?(SHARED)
      return unless File.lstat(SHARED).mode == 0o40700

      Dir.each_child(SHARED) { |name| Guards.remove("#{SHARED}/#{name}") }
      Guards.keep(SHARED) if Dir.empty?(SHARED)
    rescue SystemCallError
      nil
    end

    def entries
      Guards.unarmed do
        Dir.glob('**/*', base: path).sort.first(MAX_ENTRIES).to_h { |name| [name, read("#{path}/#{name}")] }
      end
    end

    def read(entry)
      return :directory if File.directory?(entry)
      return unless File.file?(entry) && File.readable?(entry)

      bytes = File.binread(entry, MAX_BYTES) || ''.b
      bytes.dup.force_encoding(Encoding::UTF_8).then { |text| text.valid_encoding? ? text : bytes }
    end
  end
end
