# frozen_string_literal: true

module Puppet
  class Provider
    # The parent of package providers, which supply `instances`, `query`, `install` and so on.
    class Package < Provider
      def self.prefetch(packages)
        instances.each { |found| packages[found.name]&.provider = found }
      end

      def properties
        @property_hash = query || {} if @property_hash.empty?
        @property_hash = { ensure: self.class.feature?(:purgeable) ? :purged : :absent } if @property_hash.empty?
        @property_hash.dup
      end

      def flush
        @property_hash.clear
      end

      def validate_source(_source)
        true
      end

      def join_options(options)
        options&.flat_map { |option| option.is_a?(Hash) ? option.sort.map { |key, value| "#{key}=#{value}" } : option }
      end

      # For managers of which a machine may have several, each with its own packages. `command` picks one.
      class Targetable < Package
        def self.prefetch(packages)
          own = packages.values.first.catalog.resources.select { |resource| resource.provider.instance_of?(self) }
          own.group_by { |package| package.original_parameters[:command] }.each do |command, group|
            found = instances(command).map { |instance| [instance.name, instance] }.to_h
            group.each { |package| package.provider = found[package[:name]] if found.key?(package[:name]) }
          end.keys
        end

        def self.validate_command(command)
          raise Puppet::Error, "Provider #{name} package command is not functional on this host" unless command
          raise Puppet::Error, "Provider #{name} package command '#{command}' does not exist on this host" unless File.file?(command)
        end

        def resource_or_provider_command
          resource.original_parameters[:command] || self.class.provider_command
        end
      end
    end
  end
end
