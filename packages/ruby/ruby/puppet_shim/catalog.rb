# frozen_string_literal: true

module Puppet
  # A reference to a resource. Parser::Resource is one that has been declared.
  class Resource < PuppetShim::StandIn
    REFERENCE = /\A([^\[\]]+)\[(.+)\]\z/m.freeze

    def self.type_and_title(type, title)
      unless title
        match = REFERENCE.match(type.to_s) or raise ArgumentError, "#{type.inspect} is not a resource reference, and no title is given"
        type, title = match.captures
      end
      type = type.to_s.empty? ? 'Class' : capitalize(type)
      [type, type == 'Class' ? capitalize(title) : title]
    end

    def self.capitalize(name)
      name.to_s.delete_prefix('::').split('::').map(&:capitalize).join('::')
    end

    attr_reader :type, :title

    def initialize(type, title = nil)
      @type, @title = Resource.type_and_title(type, title)
    end

    def ref
      "#{type}[#{title}]"
    end
    alias to_s ref

    def ==(other)
      other.is_a?(Resource) && ref == other.ref
    end
    alias eql? ==

    def hash
      ref.hash
    end

    def to_rich
      PuppetShim::Rich.new('reference', type, Bunraku::Wire.export(title.to_s))
    end

    # The catalog being compiled.
    class Catalog < PuppetShim::StandIn
      def resource(type, title = nil)
        Parser::Resource.declared(PuppetShim::Node.ask('find_resource', *Resource.type_and_title(type, title)))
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
  end

  # A module of the environment.
  class Module < PuppetShim::StandIn
    def self.find(name, _environment = nil)
      Node::Environment.current.module(name)
    end

    attr_reader :name, :path

    def initialize(name, path)
      @name = name
      @path = path
    end

    def metadata
      file = "#{path}/metadata.json"
      File.exist?(file) ? JSON.parse(File.read(file)) : {}
    end

    def version
      metadata['version']
    end

    { file: 'files', template: 'templates' }.each do |method, folder|
      define_method(method) { |relative| File.join(path, folder, relative.to_s).then { |full| full if File.exist?(full) } }
    end
  end

  class Node < PuppetShim::StandIn
    Facts = Struct.new(:name, :values)

    def name
      PuppetShim::Node.ask('node')
    end

    def facts
      Facts.new(name, PuppetShim::Compile.global_scope['facts'])
    end

    def trusted_data
      PuppetShim::Compile.global_scope['trusted']
    end

    def environment
      Environment.current
    end

    class Environment < PuppetShim::StandIn
      def self.current
        @current ||= new(*PuppetShim::Node.ask('environment'))
      end

      attr_reader :name, :modulepath, :modules

      def initialize(name, modulepath, roots)
        @name = name.to_sym
        @modulepath = modulepath
        @modules = roots.map { |module_name, root| Puppet::Module.new(module_name, root) }
      end

      def module(name)
        modules.find { |candidate| candidate.name == name.to_s }
      end

      def to_s
        name.to_s
      end
    end
  end

  module Parser
    class Resource < Puppet::Resource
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
        Puppet::Resource::Catalog.new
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
