# frozen_string_literal: true

# What a group provider in Ruby is asked to do, and when.
PuppetShim::NativeType.define(:group) do
  %i[manages_aix_lam manages_local_users_and_groups manages_members system_groups].each { |name| feature(name) }

  redefine(:ensure, parent: Puppet::Property::Ensure) do
    newvalue(:present) { provider.create }
    newvalue(:absent) { provider.delete }
    defaultto :present
  end

  redefine(:gid) { munge { |gid| Integer(gid.to_s, 10) } }
  redefine(:members, array_matching: :all, required_features: :manages_members) do
    def insync?(is)
      provider.respond_to?(:members_insync?) ? provider.members_insync?(is, @should) : super
    end
  end
  redefine(:attributes, :ia_load_module, required_features: :manages_aix_lam)
  redefine(:allowdupe, :auth_membership, :system, boolean: true, parent: Puppet::Parameter::Boolean)
  redefine(:forcelocal, boolean: true, parent: Puppet::Parameter::Boolean, required_features: :manages_local_users_and_groups)
end
