# frozen_string_literal: true

PuppetShim::NativeType.define(:selmodule) do
  redefine(:ensure, parent: Puppet::Property::Ensure) { defaultvalues }
  redefine(:selmoduledir) { defaultto '/usr/share/selinux/targeted' }
  redefine(:selmodulepath) { defaultto { "#{resource[:selmoduledir]}/#{resource[:name]}.pp" } }
  redefine(:syncversion) do
    newvalues(:true, :false)

    def insync?(is)
      should == :false || is == :true
    end
  end

  autorequire(:file) { self[:selmodulepath] }
end
