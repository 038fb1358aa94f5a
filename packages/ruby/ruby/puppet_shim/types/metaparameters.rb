# frozen_string_literal: true

module Puppet
  # Node acts on the metaparameters. Here they are only kept, in the forms that modules read.
  class Type
    class RelationshipMetaparam < Parameter
      def munge(references)
        [references].flatten.map { |reference| reference.is_a?(Resource) ? reference : Resource.new(reference.to_s) }
      end
    end

    newmetaparam(:noop) do
      newvalues(:true, :false)
      munge { |given| resource.noop = given.to_s == 'true' }
    end
    newmetaparam(:schedule)
    newmetaparam(:audit)
    newmetaparam(:loglevel) do
      defaultto :notice
      newvalues(*PuppetShim::LOG_LEVELS)
      aliasvalue(:verbose, :info)
    end
    newmetaparam(:alias) { munge { |names| [names].flatten } }
    newmetaparam(:tag) { munge { |names| [names].flatten.each { |name| resource.tag(name) } } }
    %i[require subscribe before notify].each { |kind| newmetaparam(kind, parent: RelationshipMetaparam) }
    newmetaparam(:stage)

    def self.relationship_params
      metaparams.map { |name| metaparamclass(name) }.select { |declared| declared < RelationshipMetaparam }
    end
  end
end
