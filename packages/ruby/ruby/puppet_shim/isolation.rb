# frozen_string_literal: true

require 'puppet_shim/isolation/vocabulary'
require 'puppet_shim/isolation/examination'
require 'puppet_shim/isolation/libraries'
require 'puppet_shim/isolation/patches'

module PuppetShim
  # Keeps one compile from seeing another. The lasting process runs only code that is known to leave nothing behind.
  # Before any other code it forks, and the fork serves the rest of the compile and ends with it.
  module Isolation
    MAX_SEEN = 10_000

    @compiled = []
    @seen = {}

    class << self
      def entered?
        !@report.nil?
      end

      def enter
        return if entered?

        reader, writer = IO.pipe.each(&:binmode)
        if (pid = Node.fork)
          writer.close
          Node.abandon { take_back(pid, reader) }
        end
        reader.close
        @report = writer
        ModuleFiles.folders = Node.ask('library_folders')
      end

      def compiled(number, source)
        @compiled << [number, source] if entered?
      end

      # Tells the lasting process what it can load ahead for later forks, and exits.
      def leave
        return unless entered?

        @report.write(Marshal.dump([Libraries.loaded, @compiled]))
        @report.close
        Node.finish
      end

      private

      def take_back(pid, reader)
        libraries, compiled = await_report(reader)
        Process.wait(pid)
        Compile.start
        Libraries.load_ahead(libraries)
        @seen.clear if @seen.size > MAX_SEEN
        compiled.each { |number, source| @seen.delete(number) ? Code.add(number, source) : @seen[number] = true }
      end

      # Without a report the fork has crashed, which Node learns from the end of this process.
      def await_report(reader)
        Marshal.load(reader)
      rescue EOFError, ArgumentError
        Process.kill(:KILL, 0)
      ensure
        reader.close
      end
    end
  end
end
