# frozen_string_literal: true

module Puppet
  module Parser
    # The catalog being compiled.
    class Catalog < PuppetShim::StandIn
      def resource(type, title = nil)
        Parser::Resource.declared(PuppetShim::Node.ask('find_resource', *Puppet::Resource.type_and_title(type, title)))
      end

      def resources
        PuppetShim::Node.ask('resources').map { |fields| Parser::Resource.declared(fields) }
      end

      def classes
        PuppetShim::Node.ask('classes')
      end

      def tags
        PuppetShim::Node.ask('catalog_tags')
      end

      def name
        PuppetShim::Node.ask('node')
      end

      def environment
        environment_instance.to_s
      end

      def environment_instance
        Node::Environment.current
      end
    end

    class Resource < Puppet::Resource
      undef_method :catalog, :catalog=, :exported=, :file=, :line=, :sensitive_parameters, :sensitive_parameters=, :virtual=

      def self.declared(fields)
        fields && new(*fields)
      end

      def initialize(type, title)
        @type = type
        @title = title
      end

      def [](name)
        name.to_s == 'title' ? title : ask('parameter', name.to_s.downcase)
      end

      def []=(name, value)
        ask('set_parameter', name.to_s.downcase, value)
      end
      alias set_parameter []=

      def name
        self[:name] || title
      end

      def to_hash
        { name: title }.merge(ask('parameters').transform_keys(&:to_sym))
      end

      def include?(name)
        !self[name].nil?
      end

      def tags
        ask('tags').to_set
      end

      def tag(*tags)
        tags.flatten.each { |tag| ask('add_tag', tag.to_s) }
      end

      def tagged?(*wanted)
        tags.intersect?(wanted.flatten.to_set { |tag| tag.to_s.downcase })
      end

      %i[virtual exported file line].each_with_index do |detail, index|
        define_method(detail) { ask('details')[index] }
      end
      alias virtual? virtual
      alias exported? exported

      private

      def ask(operation, *arguments)
        PuppetShim::Node.ask("resource_#{operation}", type, title, *arguments)
      end
    end

    # Puppet's chain of loaders, as one that finds functions.
    class Loader < PuppetShim::StandIn
      def private_environment_loader
        self
      end
      alias public_environment_loader private_environment_loader

      def load(kind, name)
        raise PuppetShim::Unsupported, "Loader#load(#{kind.inspect})" unless kind == :function
        return unless PuppetShim::Node.ask('has_function', name.to_s)

        ->(scope, *arguments, &block) { scope.call_function(name, arguments, &block) }
      end
    end

    class Compiler < PuppetShim::StandIn
      CURRENT = new

      def loaders
        Loader.new
      end

      def catalog
        Catalog.new
      end

      def environment
        Node::Environment.current
      end

      def node
        Node.new
      end

      def topscope
        PuppetShim::Compile.global_scope
      end

      def resources
        catalog.resources
      end

      def findresource(type, title = nil)
        catalog.resource(type, title)
      end
    end

    module Files
      extend PuppetShim::NamesMissingParts

      { find_file: :file, find_template: :template }.each do |finder, kind|
        define_singleton_method(finder) do |reference, _environment = nil|
          next reference if reference.start_with?('/')

          module_name, relative = reference.split('/', 2)
          Puppet::Module.find(module_name)&.public_send(kind, relative) if relative
        end
      end
    end
  end

  module Pops
    module Evaluator
      extend PuppetShim::NamesMissingParts

      module Runtime3ResourceSupport
        extend PuppetShim::NamesMissingParts

        # A resource type, defined type or class, of which only the name is known.
        class Found < PuppetShim::StandIn
          attr_reader :name
          alias to_s name

          def initialize(name)
            @name = name
          end
        end

        def self.find_resource_type_or_class(scope, name)
          Found.new(name) if scope.call_function('defined', [name])
        end
      end
    end
  end
end
