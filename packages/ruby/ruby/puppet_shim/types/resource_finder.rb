# frozen_string_literal: true

module PuppetShim
  # `Puppet::Resource.indirection`: what is on this machine, by `Type/title`.
  module ResourceFinder
    extend NamesMissingParts

    Report = Struct.new(:resource_statuses)
    Status = Struct.new(:events)

    class << self
      def find(key, _options = {})
        type, title = parse(key)
        found = type.instances.find { |resource| resource.name == title } unless type.is_a?(NativeType) || type.providers.empty?
        found ||= type.new(name: title).tap { |resource| type.validproperties.each { |name| resource.newattr(name) } }
        found.to_resource
      end

      def search(key, _options = {})
        parse(key).first.instances.map(&:to_resource).sort_by(&:title)
      end

      # Applies a resource at once. What fails is raised, so the report has no events to tell of.
      def save(resource, key = nil)
        type, title = parse(key || "#{resource.type}/#{resource.title}")
        raise Unsupported, "Puppet::Resource.indirection.save of a #{type.name}" unless Node.ask('applies_natively', type.name.to_s, resource[:provider])

        Node.ask('call_native', 'apply', type.name.to_s, title, without_defaults(type, title, resource.parameters))
        [resource, Report.new({ resource.to_s => Status.new([]) })]
      end

      private

      # Node has its own, and takes a value that is given for one that is meant.
      def without_defaults(type, title, parameters)
        defaults = type.new(name: title).to_hash
        parameters.reject { |name, value| defaults[name] == value }
      rescue Puppet::Error
        parameters
      end

      def parse(key)
        raise Unsupported, 'Puppet::Resource.indirection while compiling' if PuppetShim.compiling?

        name, title = key.split('/', 2)
        [Puppet::Type.type(name) || raise(Puppet::Error, "Could not find type #{name}"), title]
      end
    end
  end
end
