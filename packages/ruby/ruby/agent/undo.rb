# frozen_string_literal: true

require 'agent/edited_files'
require 'agent/old_value'

module Bunraku
  module Agent
    # How to take back what is about to be done to a resource: the files that will be written, the old values to set
    # again through the same provider, and what neither covers. `Restoration` reads the records.
    class Undo
      def initialize(resource, current, changes_ensure)
        @resource = resource
        @current = current
        @changes_ensure = changes_ensure
      end

      def records
        files = EditedFiles.of(@resource)
        kept = files.to_a.map { |file| ['path', file] }
        return kept if files && EditedFiles.whole_change?(@resource)
        return [['irreversible', 'what it replaces is not kept']] if @resource.provider.respond_to?(:irreversible?) && @resource.provider.irreversible?

        old, lost = old_values.partition { |name, value| settable?(name, value) }.map(&:to_h)
        # Without its old `ensure`, setting the rest again would mean nothing.
        old.clear if lost.key?(:ensure)
        lost = files ? {} : lost.select { |name, value| changing?(name, value) }
        [*lost.map { |name, value| ['irreversible', excuse(name, value)] }, *restoring(old), *kept]
      end

      private

      def restoring(old)
        return [] if old.keys.none? { |name| changing?(name, old[name]) }

        [['resource', { 'old' => OldValue.dump(old), 'changed_ensure' => @changes_ensure, 'secrets' => secrets_in(old) }]]
      end

      # Node keeps these out of what a rollback logs: the value that a secret replaced was one too.
      def secrets_in(old)
        secrets = old.select { |name, value| !OldValue.none?(value) && (OldValue.sensitive?(value) || @resource.parameter(name)&.sensitive) }
        secrets.values.map { |value| Puppet::Pops::Types::PSensitiveType::Sensitive.new(OldValue.comparable(value)) }
      end

      def existed?
        @resource.present?(@current.to_hash)
      end

      def declarative?
        @resource.class.respond_to?(:type_definition)
      end

      # A change of `ensure` may touch any property, and the Resource API is given all of them for any change.
      def old_values
        return { ensure: @current[:ensure] || :absent } if @changes_ensure && !existed?
        return @resource.class.validproperties.to_h { |name| [name, @current[name]] } if declarative?

        managed = @resource.properties.select(&:should).to_h { |property| [property.name, @current[property.name]] }
        @changes_ensure ? unmanaged_values.merge(managed) : managed
      end

      # A property that cannot be read now was not read by the run either, and is no reason to fail it.
      def unmanaged_values
        @resource.class.properties.each_with_object({}) do |declared, values|
          next if @resource.should(declared.name) || !@resource.provider.respond_to?("#{declared.name}=")

          value = declared.new(resource: @resource).retrieve
          values[declared.name] = value unless OldValue.none?(value)
        rescue StandardError
          next
        end
      end

      def changing?(name, old)
        return name == :ensure || (!OldValue.none?(old) && @resource.deleting? && !@resource.should(name).nil?) if @changes_ensure

        wanted = @resource.should(name)
        !wanted.nil? && !OldValue.same?(old, wanted)
      end

      # A type that runs a command shows itself by a made-up state, such as :notrun, which it would not take as a value.
      def settable?(name, old)
        return OldValue.keepable?(old) && name != :rsapi_custom_insync_trigger if declarative?

        property = @resource.property(name) || @resource.class.attrclass(name).new(resource: @resource)
        return false unless OldValue.keepable?(old)
        return @resource.provider.is_a?(Puppet::Provider::ParsedFile) || lists?(property, :absent) if OldValue.none?(old)
        return lists?(property, old) || %i[true false].include?(old) if old.is_a?(Symbol)

        old == property.should || accepts?(property, old)
      end

      def lists?(property, word)
        property.class.value_collection.values.include?(word)
      end

      # What a provider reads is in the munged form, of which the text is what a manifest would have given.
      def accepts?(property, old)
        (old.is_a?(Array) ? old : [old]).all? do |item|
          [item, item.to_s].any? do |form|
            property.validate(form)
            true
          rescue StandardError
            false
          end
        end
      end

      def excuse(name, old)
        return "'#{name}' had no value, and its type has no way to unset it" if OldValue.none?(old) && name != :ensure

        "its type cannot set '#{name}' back to the state that it was in"
      end
    end
  end
end
