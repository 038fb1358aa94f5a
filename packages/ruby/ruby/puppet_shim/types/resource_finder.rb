# frozen_string_literal: true

module PuppetShim
  # `Puppet::Resource.indirection`: what is on this machine, by `Type/title`.
  module ResourceFinder
    extend NamesMissingParts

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

      private

      def parse(key)
        raise Unsupported, 'Puppet::Resource.indirection while compiling' if PuppetShim.compiling?

        name, title = key.split('/', 2)
        [Puppet::Type.type(name) || raise(Puppet::Error, "Could not find type #{name}"), title]
      end
    end
  end
end
