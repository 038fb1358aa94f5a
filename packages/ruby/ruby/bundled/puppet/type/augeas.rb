# frozen_string_literal: true

PuppetShim::NativeType.define(:augeas) do
  redefine(:context) { defaultto { "/files#{resource[:incl]}" if resource[:incl] } }
  redefine(:root) { defaultto '/' }
  redefine(:force, :type_check, boolean: true, parent: Puppet::Parameter::Boolean)
  redefine(:show_diff, boolean: true, parent: Puppet::Parameter::Boolean) { defaultto true }

  redefine(:returns) do
    defaultto 0

    def retrieve
      provider.need_to_run? ? :need_to_run : should
    end

    def sync
      provider.execute_changes
    end

    def change_to_s(*)
      'executed successfully'
    end
  end

  validate do
    self.fail 'You must specify both the lens and incl parameters, or neither.' if self[:lens].nil? != self[:incl].nil?
  end
end
