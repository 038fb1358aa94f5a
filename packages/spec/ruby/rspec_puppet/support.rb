# frozen_string_literal: true

module RSpec::Puppet
  # The latest catalogs.
  class Cache
    MAX_ENTRIES = 16

    def initialize
      @kept = {}
    end

    def get(request)
      found = @kept.delete(request) || yield
      @kept.shift if @kept.size == MAX_ENTRIES
      @kept[request] = found
    end
  end

  # Turns an example's `let`s and RSpec's settings into a request to compile.
  module Support
    include GenericMatchers

    # Specs replace it, to have their mocks met by a new compile.
    @@cache = Cache.new

    def self.cache
      @@cache
    end

    def self.clear_cache
      @@cache = Cache.new
    end

    def subject
      -> { catalogue }
    end

    def environment
      'rp_env'
    end

    def ref(type, title)
      RawString.new("#{type}['#{title}']")
    end

    def sensitive(value)
      Sensitive.new(value)
    end

    def class_name
      self.class.top_level_description.downcase
    end

    # A `let` wins over RSpec's setting.
    def puppet_setting(name)
      respond_to?(name) ? public_send(name) : RSpec.configuration.public_send(name)
    end

    private

    def let_value(name)
      public_send(name) if respond_to?(name)
    end

    def load_catalogue(declaration, module_name: class_name[/[^:]+/], exported: false)
      site = Manifest.site(RSpec.configuration.manifest || spec_fixtures('manifests').first)
      code = [site, let_value(:pre_condition), declaration, let_value(:post_condition)].flatten.compact.join("\n")
      Compiler.catalog(compile_request(code).merge('exported' => exported)).tap do |catalog|
        Coverage.add_from_catalog(catalog, module_name)
      end
    end

    def compile_request(code)
      config = RSpec.configuration
      node_name = (let_value(:node) || default_node_name).to_s
      {
        'node' => node_name, 'code' => code, 'facts' => node_facts(node_name), 'environment' => environment.to_s,
        'modulepath' => compile_modulepath, 'hieraConfig' => puppet_setting(:hiera_config)&.then { |file| File.expand_path(file) },
        'moduleHiera' => module_hiera_configs, 'strict' => Puppet[:strict].to_s, 'strictVariables' => !!Puppet[:strict_variables],
        'settings' => Puppet.settings.changes, 'reader' => (RSpec.current_example&.metadata&.[](:rerun_file_path) if Bunraku::Spec.setup['notesReads']),
        'parameters' => with_defaults(config.default_node_params, :node_params),
        'extensions' => with_defaults(config.default_trusted_facts, :trusted_facts),
        'externalData' => with_defaults(config.default_trusted_external_data, :trusted_external_data)
      }
    end

    def default_node_name
      Puppet[:certname]
    end

    def spec_fixtures(name)
      (RSpec.configuration.environmentpath || 'spec').split(':').map { |folder| File.expand_path("fixtures/#{name}", folder) }
    end

    def compile_modulepath
      listed = [RSpec.configuration.module_path || spec_fixtures('modules'), puppet_setting(:vendormoduledir)].flatten.compact
      folders = listed.flat_map { |entry| entry.to_s.split(':') }.map { |folder| File.expand_path(folder) }
      folders.flat_map { |folder| [*Bunraku::Spec.setup['overlays'][folder], folder] }
    end

    # By a module's folder, the hiera.yaml that stands in for its own; nil for none.
    def module_hiera_configs
      config = RSpec.configuration
      return {} unless config.disable_module_hiera || config.use_fixture_spec_hiera || config.fixture_hiera_configs.any?

      compile_modulepath.flat_map { |folder| Dir.glob("#{folder}/*") }.each_with_object({}) do |root, chosen|
        next chosen[root] = nil if config.disable_module_hiera

        given = config.fixture_hiera_configs.transform_keys(&:to_s)
        next chosen[root] = given[File.basename(root)]&.then { |file| File.expand_path(file, root) } if given.key?(File.basename(root))
        next unless config.use_fixture_spec_hiera

        found = Dir.glob("#{root}/spec/**/hiera.yaml").grep_v(%r{\A#{Regexp.escape(root)}/spec/fixtures/modules/}).min
        chosen[root] = found if found || !config.fallback_to_default_hiera
      end
    end

    # As JSON, which is quick to make, compare and send. The node's name fills what the facts leave open, and wins over
    # them if the example has chosen that name.
    def node_facts(name)
      named = { 'hostname' => name[/[^.]*/], 'fqdn' => name, 'domain' => name.split('.', 2).last }
      defaults = RSpec.configuration.default_facts.transform_keys(&:to_s)
      facts = named.merge('clientcert' => name).merge(defaults, 'networking' => named.merge(string_keys(defaults['networking'] || {})))
      facts.update('clientversion' => Puppet.version, 'environment' => environment.to_s)
      facts.update((let_value(:facts) || {}).transform_keys(&:to_s))
      if respond_to?(:node) && RSpec.configuration.derive_node_facts_from_nodename
        facts.update(named, 'clientcert' => name, 'networking' => string_keys(facts['networking'] || {}).merge(named))
      end
      JSON::State.new(max_nesting: 0).generate(facts.transform_keys(&:downcase))
    end

    def with_defaults(defaults, name)
      string_keys(defaults).merge(string_keys(let_value(name) || {}))
    end

    def string_keys(value)
      case value
      when Hash then value.each_with_object({}) { |(key, item), copy| copy[key.to_s] = string_keys(item) }
      when Array then value.map { |item| string_keys(item) }
      else value
      end
    end
  end
end
