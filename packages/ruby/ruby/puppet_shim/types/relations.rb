# frozen_string_literal: true

module Puppet
  Relationship = Struct.new(:source, :target)
end

module PuppetShim
  # `autorequire` and its kin: a block for each other type, which names the resources of that type.
  module AutomaticRelations
    # The end of the relationship at which the other resource stands.
    OTHER_END = { require: :source, subscribe: :source, before: :target, notify: :target }.freeze

    # For the type.
    module Declarations
      OTHER_END.each_key do |kind|
        define_method("auto#{kind}") { |type, &block| automatic_relations[kind][type] = block }
        define_method("eachauto#{kind}") { |&block| automatic_relations[kind].each(&block) }
      end

      def automatic_relations
        @automatic_relations ||= OTHER_END.transform_values { {} }
      end
    end

    OTHER_END.each_key { |kind| define_method("auto#{kind}") { |within = nil| autorelation(kind, within) } }

    def autorelation(kind, within = nil)
      within ||= catalog or raise Puppet::DevError, 'You cannot add relationships without a catalog'
      others = self.class.automatic_relations[kind].flat_map do |type, block|
        next [] unless Puppet::Type.type(type)

        named = instance_eval(&block) || []
        (named.is_a?(Array) ? named : [named]).compact.map { |it| it.is_a?(Puppet::Type) ? it : within.resource(type, it) }
      end
      others.compact.map { |other| Puppet::Relationship.new(*(OTHER_END[kind] == :source ? [other, self] : [self, other])) }
    end
  end
end
