# frozen_string_literal: true

module Puppet
  class Property
    class Boolean < Property
      def unsafe_munge(given)
        Coercion.boolean(given)
      end
    end

    # Whether the resource exists. The provider answers, or else the resource itself.
    class Ensure < Property
      @name = :ensure

      def self.defaultvalues
        { present: :create, absent: :destroy }.each do |value, action|
          newvalue(value) do
            (provider.respond_to?(action) ? provider : resource).send(action)
            nil
          end
        end
        define_method(:default, Ensure.instance_method(:default))
        @doc ||= 'Whether the resource should exist.'
      end

      defaultto { :present if resource.managed? }

      def retrieve
        judge = [provider, resource].find { |candidate| candidate.respond_to?(:exists?) }
        raise DevError, "No ability to determine if #{resource.type} exists" unless judge

        judge.exists? ? :present : :absent
      end

      def change_to_s(before, after)
        return 'created' if before.nil? || before == :absent

        after == :absent ? 'removed' : super
      end
    end
  end
end
