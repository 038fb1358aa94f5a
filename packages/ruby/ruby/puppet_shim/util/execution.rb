# frozen_string_literal: true

module Puppet
  module Util
    module Execution
      extend PuppetShim::NamesMissingParts

      # What a command printed, with how it ended.
      class ProcessOutput < String
        attr_reader :exitstatus

        def initialize(text, exitstatus)
          super(text)
          @exitstatus = exitstatus
        end
      end

      module_function

      # The two defaults hold only when no options are given at all. A string goes through the shell if it needs one.
      def execute(command, options = { failonfail: true, combine: true })
        words = [command].flatten.map(&:to_s)
        shown = options[:sensitive] ? '[redacted]' : words.join(' ')
        Puppet.debug { "Executing: '#{shown}'" }
        raise ArgumentError, "Working directory #{options[:cwd]} does not exist!" if options[:cwd] && !File.directory?(options[:cwd])

        text, status = PuppetShim::Child.new(words, options).run
        output = ProcessOutput.new(text, status.exitstatus || 128 + status.termsig)
        return output if status.success? || !options[:failonfail]

        raise ExecutionFailure, "Execution of '#{shown}' returned #{output.exitstatus}: #{output.strip}"
      end

      # The block reads both of the command's streams, and its result is returned.
      def execpipe(command, failonfail = true, &reader)
        line = [command].flatten.join(' ')
        Puppet.debug { "Executing '#{line}'" }
        result = IO.popen({ 'LANG' => 'C', 'LC_ALL' => 'C' }, "#{line} 2>&1", &reader)
        raise ExecutionFailure, result.to_s if failonfail && !Process.last_status.success?

        result
      end
    end
  end
end

module PuppetShim
  # One command, under the options of `execute`.
  class Child
    USER_VARIABLES = %w[HOME USER LOGNAME].freeze
    POLL_SECONDS = 0.05

    def initialize(words, options)
      @words = words
      @options = options
    end

    # Gives the output and the status, which is also left in `$?`.
    def run
      IO.pipe do |reader, writer|
        pid = File.open(@options[:stdinfile] || File::NULL) { |input| fork { become(input, writer) } }
        writer.close
        collect(reader, pid)
      end
    end

    private

    # A daemon that a provider starts must outlive this process and its group. What a compile starts must not.
    def become(input, pipe)
      Process.setsid unless PuppetShim.compiling?
      Dir.chdir(@options[:cwd]) if @options[:cwd]
      Puppet::Util::SUIDManager.change_privileges(@options[:uid], @options[:gid], true) if @options[:uid] || @options[:gid]
      output = @options[:squelch] ? File::NULL : pipe
      exec(environment, *@words, in: input, out: output, err: @options[:combine] ? output : File::NULL)
    rescue Exception => e
      pipe.syswrite("Could not execute the command: #{e.message}\n")
    ensure
      exit!(1)
    end

    def environment
      in_english = @options.fetch(:override_locale, true)
      dropped = USER_VARIABLES + (in_english ? ENV.keys.grep(/\A(?:LC_|LANGUAGE\z)/) : [])
      variables = dropped.map { |name| [name, nil] }.to_h
      variables.merge!('LANG' => 'C', 'LC_ALL' => 'C') if in_english
      (@options[:custom_environment] || {}).each { |name, value| variables[name.to_s] = value&.to_s }
      variables
    end

    # The end of the command counts, not of the pipe, which a daemon may keep open.
    def collect(reader, pid)
      text = String.new
      status = nil
      until status
        IO.select([reader], nil, nil, POLL_SECONDS)
        _, status = Process.wait2(pid, drain(reader, text) ? Process::WNOHANG : 0)
      end
      drain(reader, text)
      [text.force_encoding(Encoding.default_external), status]
    ensure
      abandon(pid) unless status
    end

    # A timeout has come between.
    def abandon(pid)
      Process.kill(:TERM, pid)
      Process.detach(pid)
    end

    # False at the end of the stream.
    def drain(reader, text)
      while (piece = reader.read_nonblock(65_536, exception: false)).is_a?(String)
        text << piece
      end
      !piece.nil?
    end
  end
end
