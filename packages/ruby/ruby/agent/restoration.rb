# frozen_string_literal: true

require 'agent/old_value'

module Bunraku
  module Agent
    # A resource's turn in a rollback, with the steps of an Evaluation. Rollback first asks whether the run's work still
    # stands, with a record that has no old values, and then has the old values set.
    class Restoration
      # Stands for a property when the files are back, and a refresh must put them into effect.
      EFFECT = 'what is in effect'

      # The block builds the resource again, as the run declared it.
      def initialize(resource, record, prefetcher, &rebuild)
        @prefetcher = prefetcher
        @rebuild = rebuild
        @files_restored = record['files_back']
        @changed_ensure = record['changed_ensure']
        @old = record['old'] && OldValue.load(record['old'])
        @pending = @old ? plan(resource) : edits(resource)
      end

      def next_change
        @pending.shift
      end

      def sync(name)
        name == EFFECT ? @resource.refresh : @resource.property(name).sync
        nil
      end

      # A provider that was not written for this may do nothing, so the machine is read once more.
      def flush
        @resource.flush unless @files_restored && removing?
        @resource.refresh if @resource.self_refresh? && !@files_restored && @differing != [:ensure]
        left = differing(with_old_values(@rebuild.call))
        raise Puppet::Error, "its provider did not set #{left.join(', ')} back" if left.any?

        @resource.warning('Made again from its properties. Anything else that it held is not restored') if @recreated
        nil
      end

      private

      # Once the files are as they were, the run's work no longer stands, and that is no edit.
      def edits(resource)
        return [] if @files_restored

        @prefetcher.afresh(resource)
        [Evaluation.new(resource).next_change].compact
      end

      def plan(resource)
        @differing = differing(@resource = with_old_values(resource))
        @recreated = !@present && @differing.any? && !@files_restored
        @differing = [:ensure] if @differing.include?(:ensure) && (!@present || removing?)
        names = @differing.map(&:to_s)
        names << EFFECT if names.empty? && @files_restored && !@changed_ensure && resource.self_refresh?
        raise Puppet::Error, 'what the run changed is not among its properties' if names.empty? && !@files_restored && still_applied?

        names.map { |name| { 'property' => name } }
      end

      def still_applied?
        edits(@rebuild.call).empty?
      end

      def removing?
        @old.key?(:ensure) && !@resource.present?(@old)
      end

      # The old values have been munged once already, so they go straight in.
      def with_old_values(resource)
        resource.properties.each { |property| resource.delete(property.name) unless @old.key?(property.name) || locates?(property) }
        @old.each do |name, value|
          property = resource.newattr(name) or next
          wanted = property.match_all? && value.is_a?(Array) ? value : [value]
          wanted = [name == :ensure ? value&.to_s : value] if property.respond_to?(:rs_value)
          wanted = [:absent] if value.nil? && !property.respond_to?(:rs_value)
          wanted = value if property.is_a?(Puppet::Property::List) && value.is_a?(Array)
          %i[@should @shouldorig].each { |variable| property.instance_variable_set(variable, wanted) }
          property.define_singleton_method(:inclusive?) { true } if property.respond_to?(:inclusive?)
        end
        resource
      end

      # A provider may need what the run declared to find the thing that it is to remove.
      def locates?(property)
        property.name == :target || @old.keys == [:ensure]
      end

      def differing(resource)
        @prefetcher.afresh(resource)
        current = resource.retrieve_resource
        @present = resource.present?(current.to_hash)
        return @present ? [:ensure] : [] if @old.key?(:ensure) && !resource.present?(@old)

        (resource.properties.map(&:name) & @old.keys).reject { |name| OldValue.same?(current[name], @old[name]) }
      end
    end
  end
end
