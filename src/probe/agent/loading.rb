# frozen_string_literal: true

module WhenwithAgent
  # The part of `Project` that loads the files which the spec helper has not.
  module Loading
    ACTING = 'while it loads'

    # Loads what the helper left out: entry points first, then what autoloads, then the rest, twice over
    # in case one file needs a later one.
    def load_files
      entries, others = @settings[:load].partition { |id| @order.entry?(id) }
      load_entries(entries)
      others.each { |id| autoload_file(id) } if defined?(Zeitwerk) || defined?(Rails)
      load_others(others)
      [*entries, *others].each { |id| load_file(id) }
      autoload_named if @settings[:search]
      find_modules
    end

    private

    def loaded
      $LOADED_FEATURES.filter_map { |path| @ids[path.dup.force_encoding(Encoding::UTF_8)] }
    end

    # An entry point may bring a library that other files take for granted, or take it for granted itself.
    def load_entries(entries)
      entries.each { |id| load_file(id) }
      guesses, known = @settings[:assumed].partition(&:last)
      missing = known.reject { |_, signs| signs&.all? { |sign| GemTrial.present?(sign) } }
      libraries = missing.map(&:first).select { |feature| load_library(feature) } + load_gems(guesses)
      @order.note_libraries(libraries)
      entries.each { |id| load_file(id) } if libraries.any?
    end

    def load_gems(guesses)
      guesses.filter_map do |feature, signs|
        feature if GemTrial.brings?(feature, signs) { guarded { require feature } } && load_library(feature)
      end
    end

    # A file of the project may have the library's name.
    def load_library(feature)
      return false if $LOAD_PATH.any? { |folder| own?(File.join(folder, "#{feature}.rb")) }

      require feature
      true
    rescue Exception
      false
    end

    def autoload_file(id)
      @settings[:files][id].last.each { |name| Object.const_get(name) }
    rescue Exception
      nil
    end

    # The classes that these files speak of, which would otherwise load in each fork, and be unknown to the search.
    def autoload_named
      words = @settings[:load].flat_map { |id| File.binread(@ids.key(id)).downcase.delete('_').scan(/\w+/) }.tally
      @settings[:files].flat_map(&:last).uniq.each do |name|
        guarded { Object.const_get(name) } if words.key?(name[/\w+\z/].to_s.downcase)
      rescue Exception
        next
      end
    end

    def load_others(files)
      files.each { |id| load_file(id) }
      (files & @failures.keys).each { |id| load_with_namesakes(id) }
    end

    def load_with_namesakes(id)
      @order.namesakes(id).each do |namesake|
        break unless @failures[id]&.last&.end_with?('(NameError)')

        load_file(namesake)
        @failures.delete(namesake) unless @settings[:load].include?(namesake)
        load_file(id)
      end
    end

    def load_file(id)
      return forget_failure(id) if (before = loaded).include?(id)

      @order.refuse_patch(id, before)
      guarded { require @ids.key(id) }
      @failures.delete(id)
      @order.note(id, loaded - before)
    rescue Exception => e
      note_failure(id, e, loaded - before)
    end

    # A file can act and still load to its end, as where it reads standard input.
    def forget_failure(id)
      @failures.delete(id) unless @failures[id]&.last&.include?(ACTING)
    end

    # What it required before it failed stays loaded, so a spec that needs any of that must ask for it by name.
    def note_failure(id, error, files)
      (files - [id]).each { |file| @order.note(file, [file]) }
      @order.forget_classes(id, loaded)
      @failures[id] = [id, line_of(error, @ids.key(id)), reason(id, error)]
    end

    def reason(id, error)
      feature = @settings[:files][id].first.delete_prefix('lib')
      copy = $LOADED_FEATURES.find { |path| feature.count('/') > 1 && path.b.end_with?(feature.b) && !own?(path) }
      "#{"another copy of it is loaded, from #{copy}, so " if copy}#{error.message.lines.first&.strip} (#{error.class})"
    end

    # A spec requires the file without a sandbox, so a file that acts while it loads is left alone.
    def guarded(&loading)
      Guards.arm
      $__w.start(20_000_000)
      raise 'it does not finish loading' if catch(:whenwith_stop) { Guards.tolerating(&loading) && nil }
    ensure
      Guards.disarm
      $__w.start(Float::INFINITY)
      owner, name = Guards.effects.first
      raise "it calls #{"#{owner}.".delete_prefix('self.')}#{name} #{ACTING}" if owner
    end

    def line_of(error, path)
      frame = error.backtrace_locations&.find { |each| each.path == path }
      frame&.lineno || error.message[/\.rb:(\d+)/, 1]&.to_i || 1
    end
  end
end
