# frozen_string_literal: true

module RSpec::Puppet
  # `that_requires` and its kin. As in rspec-puppet, a relationship of a container holds for its contents, and a chain of
  # one metaparameter is followed to its end; `subscribe` does not count as `require`.
  class Relationships
    def self.hold?(catalog, resource, chain, reference)
      other = catalog.related(reference) or return false
      first, second = %i[that_comes_before that_notifies].include?(chain) ? [resource, other] : [other, resource]
      question = %i[that_notifies that_subscribes_to].include?(chain) ? :notifies? : :precedes?
      # Automatic relationships need every type to be loaded, and are seldom what is meant.
      [false, true].any? { |automatic| new(catalog, automatic).public_send(question, first, second) }
    end

    def initialize(catalog, automatic)
      @catalog = catalog
      @automatic = automatic
    end

    def precedes?(first, second)
      earlier, later = [first, second].map { |resource| @catalog.containers_of(resource) }
      following = reached(earlier, :before) | reached(earlier, :notify)
      required = reached(later, :require)
      (following & (later | required)).any? || (required & earlier).any?
    end

    def notifies?(first, second)
      senders, receivers = [first, second].map { |resource| @catalog.containers_of(resource) }
      (reached(senders, :notify) & receivers).any? || (reached(receivers, :subscribe) & senders).any?
    end

    private

    def reached(starts, kind)
      found = starts.flat_map { |resource| named_by(resource, kind) }.uniq
      found.each { |resource| found.concat(named_by(resource, kind) - found) }
    end

    def named_by(resource, kind)
      references = [resource[kind], (@catalog.applicable.automatic(resource, kind) if @automatic)].flatten.compact
      references.map { |reference| @catalog.related(reference) }.compact.uniq
    end
  end
end
