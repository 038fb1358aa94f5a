# frozen_string_literal: true

module Puppet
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
      define_method(method) { |relative| [File.join(path, folder, relative.to_s)].find { |full| File.exist?(full) } }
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

      def self.forget
        @current = nil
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

      def each_plugin_directory(&block)
        PuppetShim::ModuleFiles.folders.each(&block)
      end

      def to_s
        name.to_s
      end
    end
  end
end
