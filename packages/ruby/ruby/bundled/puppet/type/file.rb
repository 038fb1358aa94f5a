# frozen_string_literal: true

# Node applies every file. This is how one looks to the Ruby types around it, and what concat's attributes inherit.
PuppetShim::NativeType.define(:file) do
  redefine(:path) { munge { |path| path.start_with?('/') ? ::File.expand_path(path) : path } }
  redefine(:ensure) do
    newvalues(:absent, :present, :file, :directory, :link, /./)
    aliasvalue(:false, :absent)
  end
  redefine(:recurse) { munge { |value| value.to_s == 'remote' ? :remote : value.to_s == 'true' } }
  redefine(:force, :purge, :replace, :show_diff, boolean: true, parent: Puppet::Parameter::Boolean)
  redefine(:mode) do
    include Puppet::Util::SymbolicFileMode

    validate do |mode|
      raise Puppet::Error, "The file mode specification must be a string, not '#{mode.class}'" unless mode.is_a?(String)
      raise Puppet::Error, "The file mode specification is invalid: #{mode.inspect}" unless valid_symbolic_mode?(mode)
    end
    munge { |mode| normalize_symbolic_mode(mode) }
    unmunge { |mode| display_mode(mode) }
  end
end
