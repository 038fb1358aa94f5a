# frozen_string_literal: true

module Bunraku
  module Spec
    # What Puppet refuses in a resource of a core type, beyond what the stand-in's types do. On a node that is checked
    # as each resource is applied; a spec must hear of it from the catalog alone.
    module CoreRules
      WHOLE = /\A\d+\z/.freeze
      RULES = {}

      # The rules of a type are written with these.
      module Terms
        def allow_only(values_by_name)
          values_by_name.each { |name, values| attrclass(name).newvalues(*values) }
        end

        # The block is asked, as the attribute, whether a value is allowed.
        def demand(*names, complaint, &is_allowed)
          check = Module.new do
            define_method(:unsafe_validate) do |value|
              raise ArgumentError, "#{complaint}, not #{sensitive ? 'that' : value.inspect}" unless instance_exec(value, &is_allowed)

              super(value)
            end
          end
          names.each { |name| attrclass(name).prepend(check) }
        end

        # The block is asked, as the resource, whether it has that fault.
        def refuse(complaint, &has_fault)
          prepend(Module.new do
            define_method(:validate) do
              raise ArgumentError, complaint if instance_exec(&has_fault)

              super() if defined?(super)
            end
          end)
        end
      end

      def self.apply(type)
        rules = RULES[type.name] or return
        type.extend(Terms).class_eval(&rules)
      end

      RULES[:file] = proc do
        demand(:path, :staging_location, 'File paths must be fully qualified') { |path| absolute_path?(path) }
        demand(:ctime, :mtime, :type, 'It is read-only, and takes no value') { false }
        demand(:content, 'Content must be text') { |content| content.is_a?(String) || content.respond_to?(:binary_buffer) }
        demand(:group, 'A group needs a name or a number') { |group| group && group != '' }
        demand(:backup, 'A backup is true, false or a name') { |backup| [true, false, String].any? { |kind| kind === Array(backup).first } }
        demand(:ignore, 'Patterns must be a string or an array') { |patterns| [String, Array, false].any? { |kind| kind === patterns } }
        demand(:source, 'A source is an absolute path or a file:, puppet:, http: or https: URL') do |sources|
          [sources].flatten.all? { |source| absolute_path?(source) || %r{\A(?:file|puppet|https?):/}i.match?(source.to_s) }
        end
        allow_only(
          recurse: %i[true false remote], recurselimit: [WHOLE], max_files: [WHOLE, /\A-1\z/], links: %i[follow manage], target: [/./],
          sourceselect: %i[first all], source_permissions: %i[use use_when_creating ignore], selinux_ignore_defaults: %i[true false],
          checksum: [*Puppet::Util::Checksums.known_checksum_types, :etag]
        )
        refuse('You cannot specify more than one of content, source, target') do
          [self[:content], self[:source], self[:target] || (self[:ensure] unless self[:ensure].is_a?(Symbol))].compact.size > 1
        end
        refuse('A remote recursion needs a source') { self[:recurse] == :remote && !self[:source] }
        refuse("A source cannot be compared by the checksum 'none'") { self[:checksum] == :none && self[:source] }
        refuse('Content cannot be compared by that checksum') { %i[none ctime mtime].include?(self[:checksum]) && self[:content] }
        refuse('The checksum_value is not of the kind that checksum names') do
          test = "#{(self[:checksum] || :sha256).to_s.delete_suffix('lite')}?"
          self[:checksum_value] && Puppet::Util::Checksums.respond_to?(test) && !Puppet::Util::Checksums.send(test, self[:checksum_value].to_s)
        end
      end

      RULES[:exec] = proc do
        demand(:command, 'A command must be a String or an Array') { |command| command.is_a?(String) || command.is_a?(Array) }
        demand(:cwd, 'cwd must be a fully qualified path') { |path| absolute_path?(path) }
        demand(:creates, 'creates must be a fully qualified path') { |paths| Array(paths).all? { |path| absolute_path?(path) } }
        demand(:environment, 'Each setting must be NAME=value') { |settings| [settings].flatten.all? { |one| /\w=/ === one } }
        demand(:umask, 'A umask must be a string of octal digits') { |mask| /\A0?[0-7]{1,4}\z/ === mask }
        demand(:tries, 'Tries must be an integer >= 1') { |tries| (tries.is_a?(Numeric) || WHOLE === tries) && tries.to_f >= 1 }
        demand(:try_sleep, 'try_sleep must be a number, and not negative') { |seconds| /\A[\d.]+\z/.match?(seconds.to_s) }
      end

      RULES[:package] = proc do
        demand(:name, 'A name must be a String') { |name| name.is_a?(String) }
        refuse('A package that is disabled cannot have a flavor') { self[:ensure] == :disabled && self[:flavor] }
        refuse('enable_only goes with neither a flavor nor ensure => disabled') { self[:enable_only] && (self[:flavor] || self[:ensure] == :disabled) }
      end

      RULES[:service] = proc do
        demand(:timeout, 'A timeout must be a positive integer') { |seconds| seconds.to_s.to_i.positive? }
        refuse("Passwords cannot include ':'") { self[:logonpassword].to_s.include?(':') }
        refuse('logonpassword needs logonaccount') { self[:logonpassword] && !self[:logonaccount] }
      end

      RULES[:user] = proc do
        attrclass(:ensure).newvalue(:role, required_features: :manages_solaris_rbac)
        attrclass(:purge_ssh_keys).validate { |_| }
        demand(:purge_ssh_keys, 'Keys are purged for true, or from absolute paths') do |given|
          %w[true false].include?(given.to_s) || Array(given).all? { |file| absolute_path?(file) || %r{\A(?:~|%h)/} === file }
        end
        demand(:password_min_age, :password_max_age, :password_warn_days, 'Days must be a number') { |days| /\A-?\d+\z/.match?(days.to_s) }
        demand(:groups, :roles, :auths, :profiles, 'Each must be one name') { |name| /\A(?!\d+\z)[^,]+\z/ === name }
        demand(:managehome, 'This provider manages no home directory') { |wanted| !munge(wanted) || provider.class.manages_homedir? }
        allow_only(%i[role auth profile key attribute].to_h { |list| [:"#{list}_membership", %i[inclusive minimum]] })
        refuse("Passwords cannot include ':'") { self[:password].to_s.include?(':') }
      end

      RULES[:group] = proc { allow_only(attribute_membership: %i[inclusive minimum]) }
      RULES[:notify] = proc { allow_only(withpath: %i[true false]) }

      RULES[:filebucket] = proc do
        demand(:path, 'A filebucket has one absolute path') { |path| absolute_path?(path) || [true, false].include?(path) }
      end

      RULES[:tidy] = proc do
        redefine(:rmdirs, parent: Puppet::Parameter::Boolean)
        allow_only(recurse: [:true, :false, :inf, WHOLE], max_files: [WHOLE], type: %i[atime mtime ctime])
        demand(:age, 'An age is a string: a number and a unit') { |age| /\A\d+(?:[smhdw]\w*)?\z/i === age }
        demand(:size, 'A size is a string: a number and a unit') { |size| /\A\d+(?:[bkmgt]\w*)?\z/i === size }
        refuse('matches needs recurse') { self[:matches] && ['', '0', 'false'].include?(self[:recurse].to_s) }
      end

      RULES[:schedule] = proc do
        time = /(?:[01]?\d|2[0-3])(?::[0-5]?\d(?::\d+)?)?/
        day = /\A(?:[0-6]|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)\z/i
        allow_only(periodmatch: %i[number distance], period: %i[hourly daily weekly monthly never], repeat: [WHOLE])
        demand(:range, 'A range is two times of day') { |ranges| Array(ranges).all? { |range| /\A\s*#{time}\s*-\s*#{time}\s*\z/ === range } }
        demand(:weekday, 'Each must be a day of the week') { |days| Array(days).all? { |one| day.match?(one.to_s) } }
        refuse("repeat must be 1 unless periodmatch is 'distance'") { self[:periodmatch] == :number && self[:repeat] && self[:repeat] != 1 }
      end

      RULES[:resources] = proc do
        redefine(:purge, parent: Puppet::Parameter::Boolean)
        allow_only(unless_system_user: [:true, :false, WHOLE])
        demand(:name, 'The name must be that of a resource type') { |name| Puppet::Type.type(name) }
        demand(:unless_uid, 'Each must be a number') { |uids| [uids].flatten.all? { |uid| /\A-?\d+\z/.match?(uid.to_s) } }
        refuse("Only a type that has 'ensure' can be purged") { self[:purge] && !Puppet::Type.type(self[:name]).validproperty?(:ensure) }
      end
    end
  end
end
