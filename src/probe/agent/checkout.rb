# frozen_string_literal: true

module WhenwithAgent
  # The next clone of the project has another name and another place. So it seems to have in the second world, so that
  # nothing which follows from those is pinned.
  module Checkout
    OTHER = 'whenwith-checkout'

    # `Pathname` asks these too.
    module Folders
      %i[pwd getwd].each do |name|
        define_method(name) { World.other_ids? ? Checkout.moved(super()) : super() }
      end
    end

    # A path that the code has kept as it loaded is the real one, so there only the name is changed.
    module Paths
      %i[expand_path absolute_path realpath realdirpath].each do |name|
        define_method(name) do |*paths|
          path = super(*paths)
          World.other_ids? && !Checkout.anchored?(paths) ? Checkout.moved(path) : path
        end
      end

      def basename(path, *)
        name = super
        World.other_ids? && Checkout.root?(path) ? +OTHER : name
      end

      def split(path)
        parts = super
        World.other_ids? && Checkout.root?(path) ? [parts.first, +OTHER] : parts
      end
    end

    # The root, or a path below it, cut at its slashes.
    module Texts
      def split(*)
        parts = super
        Checkout.holds_name?(parts) && World.other_ids? ? parts.fill(+OTHER, Checkout.depth, 1) : parts
      end
    end

    class << self
      attr_reader :depth

      def install(root)
        @root = root
        @parts = root.split('/')
        @depth = @parts.size - 1
        @link = link unless IN_RAILS
        Dir.singleton_class.prepend(Folders)
        File.singleton_class.prepend(Paths)
        String.prepend(Texts)
      end

      def moved(path)
        @link ? rebased(path, @root, @link) : path
      end

      def real(path)
        @link ? rebased(path, @link, @root) : path
      end

      # Whether the paths name the project's real place, as `__dir__` does.
      def anchored?(paths)
        paths.any? { |path| text_of(path)&.start_with?(ROOT) }
      end

      def root?(path)
        text_of(path)&.chomp('/') == ROOT
      end

      def holds_name?(parts)
        World.second? && Array === parts && parts.first(@parts.size) == @parts
      end

      private

      # The project's files can be read through it. The sandbox judges a write by the file that it leads to.
      def link
        folder = File.join(File.realpath(Guards::Scratch::FOLDER), 'clones')
        folder = File.join(folder, 'deeper') if folder.count('/') + 1 == @depth
        FileUtils.mkdir_p(folder)
        File.join(folder, OTHER).tap { |path| File.symlink(@root, path) }
      rescue SystemCallError
        nil
      end

      def text_of(path)
        path.to_s.b if String === path || (defined?(::Pathname) && ::Pathname === path)
      end

      def rebased(path, from, to)
        "#{path}/".b.start_with?("#{from}/".b) ? (to.b + path.b[from.bytesize..]).force_encoding(path.encoding) : path
      end
    end
  end
end
