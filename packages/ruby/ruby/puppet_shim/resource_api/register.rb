# frozen_string_literal: true

module Puppet
  # The Resource API: a type as data, and a provider with `get` and `set`. It is built on the older API.
  module ResourceApi
    extend PuppetShim::NamesMissingParts

    %w[definition attributes resource].each { |part| require "puppet_shim/resource_api/#{part}" }
    autoload :DataType, 'puppet_shim/resource_api/data_type'
    autoload :SimpleProvider, 'puppet_shim/resource_api/simple_provider'
    %i[BaseContext PuppetContext].each { |name| autoload name, 'puppet_shim/resource_api/context' }

    class << self
      def register_type(given)
        definition = TypeDefinition.new(given)
        namespace = class_name_from_type_name(definition.name)
        Provider.const_set(namespace, ::Module.new) unless Provider.const_defined?(namespace, false)
        Type.newtype(definition.name, doc: given[:desc] || given[:docs]) do
          @type_definition = definition
          extend Listing
          include Steps
          apply_to_device if definition.feature?('remote_resource')
          ResourceApi.send(:declare_attributes, self, definition)
          ResourceApi.send(:declare_hooks, self, definition)
        end
      end

      def load_provider(type)
        name = class_name_from_type_name(type)
        Type.type(type).provider(type)
        namespace = Provider.const_get(name, false)
        return namespace.const_get(name, false) if namespace.const_defined?(name, false)

        raise DevError, "provider class Puppet::Provider::#{name}::#{name} not found in puppet/provider/#{type}/#{type}"
      end

      def class_name_from_type_name(name)
        name.to_s.split('_').map(&:capitalize).join
      end

      private

      def declare_attributes(type, definition)
        definition.attributes.each do |name, options|
          parent = { namevar: Parameter, parameter: Parameter, read_only: ReadOnlyParameter }[options[:behaviour]]
          attribute = parent ? type.newparam(name, parent: parent, namevar: options[:behaviour] == :namevar) : type.newproperty(name, parent: Property)
          attribute.desc(options[:desc])
          attribute.sensitive(true) if options[:sensitive]
          definition.data_type(name) unless PuppetShim.compiling?
          next if options[:default].nil? || parent == ReadOnlyParameter

          default = Marshal.dump(Typed::BOOLEANS.key(options[:default]) || options[:default])
          attribute.defaultto { Marshal.load(default) }
        end
      end

      def declare_hooks(type, definition)
        if definition.feature?('custom_insync') && definition.insyncable_attributes.empty?
          type.newproperty(:rsapi_custom_insync_trigger, parent: Trigger) { defaultto 'do_not_specify_in_manifest' }
        end
        if definition.feature?('custom_generate')
          type.define_method(:generate) { my_provider.generate(context, rsapi_title, rsapi_current_state, rsapi_canonicalized_target_state) }
        end
        # `$name` stands for the value of that attribute.
        %i[autorequire autobefore autosubscribe autonotify].each do |kind|
          definition.definition[kind]&.each do |other, names|
            type.public_send(kind, other.downcase.to_sym) { [names].flatten.flat_map { |it| it.to_s.start_with?('$') ? self[it[1..-1]] : it } }
          end
        end
      end
    end
  end
end
