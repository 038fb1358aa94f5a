# frozen_string_literal: true

# When an exec provider in Ruby, such as `pwsh`, is asked to run something. Its `run` gives the output and the status.
PuppetShim::NativeType.define(:exec) do
  redefine(:returns, array_matching: :all) do
    munge(&:to_s)
    defaultto '0'

    def retrieve
      resource.check_all_attributes ? :notrun : should
    end

    def sync
      output, status = attempts
      succeeded = should.include?(status.to_s)
      report(output) if resource[:logoutput] == :true || (resource[:logoutput] == :on_failure && !succeeded)
      return if succeeded

      self.fail "#{secret? ? '[command redacted]' : "'#{resource[:command]}'"} returned #{status} instead of one of [#{should.join(',')}]"
    end

    def event_name
      :executed_command
    end

    def change_to_s(*)
      'executed successfully'
    end

    private

    def attempts
      1.upto(resource[:tries]) do |attempt|
        output, status = provider.run(resource[:command])
        return [output, status.exitstatus] if should.include?(status.exitstatus.to_s) || attempt == resource[:tries]

        sleep(resource[:try_sleep])
      end
    rescue Timeout::Error
      self.fail 'Command exceeded timeout'
    end

    def secret?
      resource.parameters.values_at(:command, :environment).compact.any?(&:sensitive)
    end

    def report(output)
      (secret? ? ['[output redacted]'] : output.to_s.scrub.lines(chomp: true)).each { |line| log(line) }
    end
  end

  redefine(:path) { munge { |folders| [folders].flatten.flat_map { |folder| folder.split(':') } } }
  redefine(:umask) { munge { |mask| Integer(mask.to_s, 8) } }
  redefine(:refreshonly) { newvalues(:true, :false) }
  redefine(:logoutput) do
    newvalues(:true, :false, :on_failure)
    defaultto :on_failure
  end
  { timeout: 300, try_sleep: 0, tries: 1 }.each do |name, usual|
    redefine(name) do
      defaultto usual
      munge { |number| name == :tries ? [Integer(number), 1].max : [Float(Array(number).first), 0].max }
    end
  end

  validate do
    commands = [self[:command], self[:refresh], *checks(:onlyif), *checks(:unless)].compact
    commands.each { |command| provider.validatecmd(command) } if provider.respond_to?(:validatecmd)
  end

  def check_all_attributes(refreshing = false)
    return false if (self[:refreshonly] == :true && !refreshing) || checks(:creates).any? { |path| File.exist?(path) }

    checks(:unless).none? { |command| succeeds?(command) } && checks(:onlyif).all? { |command| succeeds?(command) }
  end

  def refresh
    return unless check_all_attributes(true)

    self[:refresh] ? provider.run(self[:refresh]) : property(:returns).sync
  end

  private

  def checks(name)
    self[name].is_a?(Array) ? self[name] : [self[name]].compact
  end

  def succeeds?(command)
    provider.run(command, true).last.exitstatus.zero?
  end
end
