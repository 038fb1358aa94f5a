# frozen_string_literal: true

module Puppet
  class Provider
    # The parent of exec providers, which usually wrap the command and call `super`.
    class Exec < Provider
      COMMAND_NOT_FOUND = 127

      def environment
        variables = [resource[:environment]].flatten.compact.grep(/\A\w+=/).to_h { |setting| setting.split('=', 2) }
        resource[:path] ? { 'PATH' => resource[:path].join(':') }.merge(variables) : variables
      end

      # What is printed carries the exit status, and so stands for both.
      def run(command, _check = false)
        checkexe(command)
        options = { combine: true, override_locale: false, custom_environment: environment, cwd: resource[:cwd], uid: resource[:user],
                    gid: resource[:group], sensitive: resource.parameter(:command).sensitive }
        output = withumask(resource[:umask] || File.umask) { Timeout.timeout(resource[:timeout]) { execute(command, options) } }
        output.exitstatus == COMMAND_NOT_FOUND ? raise(ArgumentError, output) : [output, output]
      end

      def extractexe(command)
        command.is_a?(Array) ? command.first : command.match(/\A(?:"([^"]+)"|'([^']+)'|([^ ]*))/).captures.compact.first
      end

      def checkexe(command)
        program = extractexe(command)
        withenv(environment.slice('PATH')) { which(program) } or raise ArgumentError, "Could not find command '#{program}'"
      end

      def validatecmd(command)
        program = extractexe(command)
        self.fail "'#{program}' is not qualified and no path was specified" unless absolute_path?(program) || resource[:path]
      end
    end
  end
end
