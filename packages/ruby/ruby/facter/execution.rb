# frozen_string_literal: true

module Facter
  module Core
    # Runs commands for facts, through the shell and in the C locale.
    module Execution
      extend PuppetShim::NamesMissingParts

      class ExecutionFailure < StandardError; end

      DEFAULT_TIMEOUT_SECONDS = 300

      class << self
        def search_paths
          ENV.fetch('PATH', '').split(':') | %w[/sbin /usr/sbin]
        end

        def absolute_path?(path, _platform = nil)
          path.start_with?('/')
        end

        def which(program)
          candidates = absolute_path?(program) ? [program] : search_paths.map { |folder| File.join(folder, program) }
          candidates.find { |file| File.file?(file) && File.executable?(file) }
        end

        # The command with its program's whole path; nil if there is no such program.
        def expand_command(command)
          match = command.to_s.match(/\A\s*(?:"(.+?)"|'(.+?)'|(\S+))(.*)\z/m) or return
          program = which(match.captures.compact.first) or return
          "#{program.include?(' ') ? "'#{program}'" : program}#{match[4]}"
        end

        def with_env(variables, &block)
          Puppet::Util.withenv(variables, &block)
        end

        def exec(command)
          execute(command, on_fail: nil)
        end

        # What the command printed, whatever its status, which `$?` holds. `on_fail` answers if it cannot run.
        def execute(command, options = {})
          expanded = options[:expand] == false ? command : expand_command(command)
          raise ExecutionFailure, "Could not execute '#{command}': command not found" unless expanded

          seconds = options.values_at(:timeout, :time_limit, :limit).compact.first.to_i
          output_of(expanded, seconds.positive? ? seconds : DEFAULT_TIMEOUT_SECONDS).strip
        rescue ExecutionFailure, SystemCallError => e
          fallback = options.fetch(:on_fail, :raise)
          fallback == :raise ? raise(ExecutionFailure, e.message) : fallback
        end

        private

        def output_of(command, seconds)
          IO.popen({ 'LC_ALL' => 'C', 'LANG' => 'C' }, command, in: File::NULL, err: File::NULL, pgroup: true) do |pipe|
            reader = Thread.new { pipe.read }
            reader.report_on_exception = false
            reader.join(seconds) or raise ExecutionFailure, "'#{command}' was still running after #{seconds} s"
            reader.value.then { |text| text.valid_encoding? ? text : text.scrub }
          ensure
            Process.kill('KILL', -pipe.pid) if reader&.alive?
          end
        end
      end
    end
  end
end
