# frozen_string_literal: true

module PuppetShim
  # One of Node's package managers, step by step, so that it can be the parent of a module's provider.
  class NativePackage < NativeProvider
    # Puppet's providers call these, and a child that replaces one counts on that. Node's managers would not call it.
    INNER_STEPS = %i[
      aptcache aptget aptmark available_versions available_versions_with_new_pip available_versions_with_old_pip best_version
      check_updates checkforcdrom dpkg dpkgquery error_level execute_gem_command gemlist gemsplit get_install_command_options
      latest_package_version latest_with_new_pip latest_with_old_pip lazy_pip nevra_to_hash parse parse_line parse_updates
      pip_version rpm rubygem_version run_preseed update_command yum zypper
    ].freeze
    DEBIAN = { dpkg: 'dpkg', dpkgquery: 'dpkg-query', aptget: 'apt-get', aptcache: 'apt-cache', aptmark: 'apt-mark' }.freeze
    SYSTEM_COMMANDS = DEBIAN.merge(rpm: 'rpm', yum: 'yum', zypper: 'zypper').freeze

    optional_commands SYSTEM_COMMANDS

    class << self
      # Called once a child has been defined.
      def postinit
        own = singleton_methods(false) + instance_methods(false) + private_instance_methods(false)
        replaced = own & (pip? ? INNER_STEPS : [*INNER_STEPS, :cmd])
        replaced += @commands.to_h.select { |key, program| SYSTEM_COMMANDS.fetch(key, File.basename(program.to_s)) != File.basename(program.to_s) }.keys
        raise Unsupported, "'#{replaced.first}' of Puppet's package provider '#{native_name}', which '#{name}' replaces," if replaced.any?
      end

      def cmd
        [native_name]
      end

      def provider_command
        return [cmd].flatten.filter_map { |program| which(program) }.first if pip?

        command(:gemcmd)
      end

      def instances(program = nil)
        Node.ask('call_native', 'list_packages', 'package', 'all', manager(program)).map do |title, version|
          new(name: title, ensure: version, provider: name)
        end
      end

      # Node keeps a list of its own, so only a child's is worth fetching.
      def prefetch(packages)
        return if method(:instances).owner == NativePackage.singleton_class

        instances.each { |found| packages[found.name]&.provider = found }
      end

      def execute_gem_command(program, arguments, variables = {})
        execute([program, *arguments], failonfail: true, combine: true, custom_environment: { 'HOME' => Dir.home }.merge(variables))
      end

      # The parameters that choose Node's manager. Another program than the child's would have other packages.
      def manager(program)
        program ||= own_program if has_own_program?
        { provider: native_name, command: program }.compact
      end

      private

      def pip?
        native_name.start_with?('pip')
      end

      def has_own_program?
        declared = ancestors.any? { |owner| owner.instance_variable_get(:@commands)&.key?(:gemcmd) }
        declared || %i[cmd provider_command].any? { |hook| method(hook).owner != NativePackage.singleton_class }
      end

      def own_program
        program = provider_command
        program.is_a?(String) ? program : raise(Puppet::Error, "The package provider #{name} has no command on this host")
      end
    end

    def query
      state = ask('read', {}).transform_keys(&:to_sym).slice(:ensure, :mark)
      state.transform_values { |value| value.match?(/\A[a-z]+\z/) ? value.to_sym : value }.merge(name: name)
    end

    def properties
      { mark: :none }.merge(@property_hash.empty? ? query || { ensure: :absent } : @property_hash)
    end

    def flush
      @property_hash.clear
    end

    def insync?(_current)
      ask('in_sync?', ensure: resource.should(:ensure))
    end

    def latest
      ask('latest_package', {})
    end

    def install(use_version = true)
      wanted = resource.should(:ensure)
      change(ensure: use_version && (wanted.is_a?(String) || wanted == :latest) ? wanted : :present)
    end

    def update
      install
    end

    { purge: { ensure: :purged }, hold: { ensure: :present, mark: :hold }, unhold: { ensure: :present, mark: :none } }
      .each { |step, wanted| define_method(step) { change(wanted) } }

    %i[install_options uninstall_options].each { |name| define_method(name) { join_options(resource[name]) } }

    def join_options(options)
      Puppet::Provider::Package.new.join_options(options)
    end

    def resource_or_provider_command
      resource.original_parameters[:command] || self.class.provider_command
    end

    private

    def access
      options = { install_options: install_options, uninstall_options: uninstall_options }.compact
      super.merge(options).merge(self.class.manager(resource.original_parameters[:command]))
    end
  end
end
