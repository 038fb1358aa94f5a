# frozen_string_literal: true

PuppetShim::NativeType.define(:yumrepo) do
  redefine(:ensure, parent: Puppet::Property::Ensure) { defaultvalues }

  # Any setting may be `absent`, which takes it out of the file.
  redefine(*(validproperties - [:ensure])) { newvalues(:absent, //) }
  {
    /\A\d+\z/ => %i[cost deltarpm_metadata_percentage deltarpm_percentage minrate mirrorlist_expire retries timeout],
    /\A-?\d+\z/ => %i[priority], /\A\d+[kMG]?\z/ => %i[bandwidth], /\A\d+[kMG%]?\z/ => %i[throttle],
    /\A(?:\d+[dhm]?|never)\z/ => %i[metadata_expire], /\A(?:roundrobin|priority)\z/ => %i[failovermethod],
    /\A(?:packages|all|none)\z/ => %i[http_caching]
  }.each { |pattern, names| redefine(*names) { newvalues(:absent, pattern) } }

  redefine(:assumeyes, :countme, :enabled, :enablegroups, :gpgcheck, :keepalive, :module_hotfixes, :payload_gpgcheck, :protect,
           :repo_gpgcheck, :s3_enabled, :skip_if_unavailable, :sslverify) do
    newvalues(:absent, /\A(?:true|false|0|1|no|yes)\z/i)
    munge { |value| value.to_s == 'absent' ? :absent : value.to_s.capitalize }
  end

  redefine(:baseurl, :gpgcakey, :gpgkey, :include, :metalink, :mirrorlist) do
    newvalues(:absent, %r{\A\s*(?:(?:file|ftp|https?):\S*\s*)*\z})
  end

  # dnf takes `_none_` for a host's name, and wants nothing in its place.
  redefine(:proxy) do
    newvalues(:absent, %r{\A(?:_none_||\w+://\S+)\z})
    munge { |value| value == '_none_' && which('dnf') ? '' : super(value) }
  end

  %i[password proxy_password].each { |name| attrclass(name).sensitive(true) }
end
