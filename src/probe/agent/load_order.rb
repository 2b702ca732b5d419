# frozen_string_literal: true

module WhenwithAgent
  # What a spec must require, and in what order, to have each file that the helper leaves out.
  class LoadOrder
    # Each step is a file to require, and the files that need it. Each root is a file that was required,
    # and the files that came with it.
    attr_reader :steps, :roots
    # The features that the project takes for granted, and how many steps come before them.
    attr_reader :libraries

    def initialize(settings)
      @settings = settings
      @steps = []
      @roots = []
      @libraries = [[], 0]
    end

    def entry?(id)
      @settings[:entry_points].include?(id)
    end

    # An entry point stands for all that it loads. Any other file is required by its own name, after the one that
    # its folder is named for, which may give their class its superclass.
    def note(id, files)
      @roots << [id, files]
      return @steps << [id, files] if entry?(id)

      parts = files.select { |file| path(file).start_with?(path(id).sub(/\.rb\z/, '/')) }
      (files - parts + parts).each { |file| @steps << [file, file == id ? [id, *parts] : [file]] }
    end

    def note_libraries(features)
      @libraries = [features, @steps.size]
    end

    # RSpec loads every spec, so a patch that one of them required would change the code under all the others.
    def refuse_patch(id, loaded)
      _, other, label = @settings[:replacements].find { |file, known| file == id && loaded.include?(known) }
      raise "it would replace #{label} of #{path(other)} for every spec" if other
    end

    # The files that its folders are named for, which may load what it takes for granted. The nearest is first.
    def namesakes(id)
      paths = @settings[:files].map(&:first)
      folders = path(id).split('/')[0..-2]
      folders.each_index.reverse_each.filter_map { |last| paths.index("#{folders[0..last].join('/')}.rb") }
    end

    # No spec has the half of a class that a file defined before it failed.
    def forget_classes(id, loaded)
      others = loaded.flat_map { |file| @settings[:files][file].last }.map { |name| "#{name}::" }
      halves = @settings[:files][id].last.reject { |name| others.any? { |other| other.start_with?("#{name}::") } }
      halves.sort.reverse_each { |name| forget(name, id) }
    end

    private

    def forget(name, id)
      *outer, own = name.split('::')
      holder = outer.reduce(Object) { |scope, part| scope.const_get(part, false) unless scope.autoload?(part) }
      holder.send(:remove_const, own) if holder.const_source_location(own, false)&.first&.end_with?(path(id))
    rescue NameError
      nil
    end

    def path(id)
      @settings[:files][id].first
    end
  end
end
