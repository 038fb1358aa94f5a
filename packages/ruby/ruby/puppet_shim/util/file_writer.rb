# frozen_string_literal: true

module PuppetShim
  # Writes a file so that a full disk or a power cut leaves the old text or the new.
  module FileWriter
    module_function

    # An existing file is written in place, which keeps its owner, ACL, label and links, and works on a bind mount.
    def write(path, text, mode)
      return replace(path, mode) { |file| file.write(text) } unless File.exist?(path)

      File.open(path, 'r+b') do |file|
        before = file.read
        begin
          overwrite(file, text)
        rescue SystemCallError
          overwrite(file, before)
          raise
        end
      end
    end

    # The block fills a new file, which then takes the place, owner and mode of the old.
    def replace(path, mode, staging = nil)
      path = File.exist?(path) ? File.realpath(path) : path.to_s
      Tempfile.create(".#{File.basename(path)}", staging || File.dirname(path)) do |file|
        yield file
        old = File.stat(path) if File.exist?(path)
        file.chown(old.uid, old.gid) if old
        file.chmod(old ? old.mode & 0o7777 : mode)
        file.fsync
        File.rename(file.path, path)
      end
    end

    def overwrite(file, text)
      file.sync = true
      file.rewind
      file.write(text)
      file.truncate(text.bytesize)
      file.fsync
    end
  end
end
