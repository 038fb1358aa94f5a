# frozen_string_literal: true

module Puppet
  # On a POSIX system, Puppet's file methods are Ruby's under other names.
  module FileSystem
    extend PuppetShim::NamesMissingParts

    class << self
      %i[binread chmod directory? executable? exist? expand_path file? lstat readlink size stat symlink? unlink writable?]
        .each { |name| define_method(name) { |*arguments| File.public_send(name, *arguments) } }

      def symlink(target, link, options = {})
        FileUtils.symlink(target, link, **options)
      end

      def replace_file(path, mode = nil, &fill)
        Util.replace_file(path, mode || 0o640, &fill)
      end

      def compare_stream(path, stream)
        File.open(path, 'rb') { |file| FileUtils.compare_stream(file, stream) }
      end

      def read(path, options = {})
        File.read(path, **options)
      end

      def read_preserve_line_endings(path)
        File.read(path, encoding: 'BOM|UTF-8')
      end

      def open(path, mode, options, &block)
        File.open(path, options, mode, &block)
      end

      def each_line(path, &block)
        File.foreach(path, &block)
      end

      def pathname(path)
        Pathname.new(path)
      end
      alias assert_path pathname

      def path_string(path)
        path.to_s
      end

      { basename: :basename, children: :children, dir: :dirname, mkpath: :mkpath }.each do |name, method|
        define_method(name) { |path| pathname(path).public_send(method) }
      end

      def basename_string(path)
        File.basename(path)
      end

      def dir_string(path)
        File.dirname(path)
      end

      def dir_exist?(path)
        dir(path).exist?
      end

      def dir_mkpath(path)
        dir(path).mkpath
      end

      def touch(path, mtime: nil)
        FileUtils.touch(path, mtime: mtime)
      end
    end
  end
end
