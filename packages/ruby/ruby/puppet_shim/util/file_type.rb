# frozen_string_literal: true

module Puppet
  module Util
    # Where text is kept: in a file, a user's crontab, or memory.
    class FileType
      include SELinux

      class FileReadError < Puppet::Error; end

      # Wraps the `read` and `write` of each kind.
      module Guarded
        # The header of a ParsedFile is written anew each time.
        def read
          text = super.to_s
          @loaded = Time.now
          text.b.gsub(/# HEADER.*\n/n, '').force_encoding(text.encoding)
        rescue SystemCallError, IOError => e
          raise Puppet::Error, "Could not read #{path}: #{e.message}"
        end

        def write(text)
          super.tap { @synced = Time.now }
        rescue SystemCallError, IOError => e
          raise Puppet::Error, "Could not write #{path}: #{e.message}"
        end
      end

      class << self
        attr_accessor :name

        def newfiletype(name, &definition)
          kinds[name] = Class.new(self, &definition).prepend(Guarded).tap { |kind| kind.name = name }
        end

        def filetype(name)
          kinds[name] || (FileType.filetype(name) unless equal?(FileType))
        end

        private

        # cron_core reads this variable.
        def kinds
          @filetypes ||= {}
        end
      end

      attr_accessor :loaded, :path, :synced

      def initialize(path, default_mode = nil)
        @path = path or raise ArgumentError, 'Path is nil'
        @default_mode = default_mode
      end

      def cronargs
        { failonfail: true, combine: true }.merge(Util.uid(path) == Process.uid ? {} : { uid: path })
      end

      newfiletype(:flat) do
        def read
          File.read(path) if File.exist?(path)
        end

        def write(text)
          is_new = !File.exist?(path)
          PuppetShim::FileWriter.write(path, text, @default_mode || 0o600)
          set_selinux_default_context(path) if is_new
        end

        def remove
          File.unlink(path) if File.exist?(path)
        end

        # The journal keeps the file.
        def backup; end
      end

      newfiletype(:ram) do
        texts = {}
        define_singleton_method(:clear) { texts.clear }
        define_method(:read) { texts[path] }
        define_method(:write) { |text| texts[path] = text }
        define_method(:remove) { texts.delete(path) }
      end

      # `path` is a user, who may not exist until later in the run.
      newfiletype(:crontab) do
        def read
          crontab('-l') if Util.uid(path)
        rescue ExecutionFailure => e
          raise FileReadError, "Could not read crontab for #{path}: #{e.message}" unless e.message.include?('no crontab for')
        end

        def write(text)
          Tempfile.create('crontab') do |file|
            file.write(text)
            file.flush
            crontab('-', stdinfile: file.path)
          end
        end

        def remove
          crontab('-r')
        end

        private

        def crontab(action, options = {})
          user = Util.uid(path) == Process.uid ? [] : ['-u', path]
          Execution.execute(['crontab', *user, action], options.merge(failonfail: true, combine: true))
        end
      end
    end
  end
end
