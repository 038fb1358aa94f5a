# frozen_string_literal: true

# What a user provider in Ruby is asked to do, and when.
PuppetShim::NativeType.define(:user) do
  needs = {
    manages_shell: %i[shell], manages_passwords: %i[password], manages_expiry: %i[expiry], manages_roles: %i[roles],
    manages_password_age: %i[password_min_age password_max_age password_warn_days], manages_loginclass: %i[loginclass],
    manages_solaris_rbac: %i[auths profiles keys project], manages_aix_lam: %i[attributes ia_load_module],
    manages_password_salt: %i[salt iterations], manages_local_users_and_groups: %i[forcelocal]
  }
  [*needs.keys, :allows_duplicates, :manages_homedir, :system_users].each { |name| feature(name) }

  redefine(:ensure, parent: Puppet::Property::Ensure) do
    newvalue(:present, event: :user_created) { provider.create }
    newvalue(:absent, event: :user_removed) { provider.delete }
  end

  number = proc { munge { |value| value.to_s.match?(/\A-?\d+\z/) ? value.to_i : value } }
  redefine(:uid, :password_min_age, :password_max_age, :password_warn_days, :iterations, &number)
  redefine(:gid) do
    class_eval(&number)

    def property_matches?(is, wanted)
      is == Puppet::Util.gid(wanted)
    end

    def sync
      provider.gid = @should.map { |group| Puppet::Util.gid(group) }.compact.first || self.fail("Could not find group(s) #{@should.join(',')}")
    end
  end

  redefine(:password) { sensitive true }
  redefine(:expiry) { newvalues(:absent, /\A\d{4}-\d\d-\d\d\z/) }
  redefine(:groups, parent: Puppet::Property::List) do
    def insync?(is)
      provider.respond_to?(:groups_insync?) ? provider.groups_insync?(is, @should) : super
    end
  end
  redefine(:membership) do
    newvalues(:inclusive, :minimum)
    defaultto :minimum
  end
  redefine(:allowdupe, :forcelocal, :managehome, :system, boolean: true, parent: Puppet::Parameter::Boolean)
  redefine(:purge_ssh_keys) do
    validate do |value|
      next if value.to_s == 'false' || provider.is_a?(PuppetShim::NativeProvider)

      raise ArgumentError, 'keys are purged only for a user whose provider is native'
    end
  end

  needs.each { |feature, names| names.each { |name| attrclass(name).required_features = feature } }
end
