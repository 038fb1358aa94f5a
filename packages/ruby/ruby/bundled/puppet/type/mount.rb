# frozen_string_literal: true

PuppetShim::NativeType.define(:mount, self_refresh: true) do
  redefine(:name) { munge { |path| path.sub(%r{(?<=.)/+\z}, '') } }

  # On the machine it may also be a `ghost`: mounted, and not in the table.
  redefine(:ensure) do
    newvalues(:defined, :unmounted, :mounted, :absent)
    aliasvalue(:present, :defined)

    def insync?(is)
      should == :defined ? %i[mounted unmounted].include?(is) : super
    end
  end

  redefine(:fstype, :options) do
    validate { |text| raise ArgumentError, "#{name} must not be empty or contain whitespace: '#{text}'" unless text.to_s.match?(/\A\S+\z/) }
  end
  redefine(:dump, :pass) do
    newvalues(/\A\d+\z/)
    defaultto { 0 if resource.managed? }
  end
  redefine(:atboot, :blockdevice) { define_method(:retrieve) { should } }
  redefine(:remounts) do
    newvalues(:true, :false)
    defaultto :true
  end

  autorequire(:mount) { Pathname.new(name).ascend.drop(1).map(&:to_s) }
  autobefore(:file) { catalog.resources_of_type(:file).select { |file| file[:path].start_with?("#{name}/") } }

  def refresh
    provider.remount if provider.mounted? && self[:fstype] != 'swap'
  end
end
