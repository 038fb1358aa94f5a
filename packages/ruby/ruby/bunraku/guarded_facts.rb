# frozen_string_literal: true

module Bunraku
  # Extends the facts of a node that has withheld some: asking for one of those fails, as it does in a manifest.
  module GuardedFacts
    %i[[] dig fetch key? has_key? include? member?].each do |reader|
      define_method(reader) do |name, *rest, &block|
        withheld = Hash.instance_method(:fetch).bind(self).call('withheld_facts', [])
        return super(name, *rest, &block) unless withheld.include?(name) && !assoc(name)

        # Of this class, so that a module's `rescue` does not catch it.
        raise PuppetShim::Unsupported.new(name).exception(
          "The fact '#{name}' comes from the cloud's metadata service, which this node has not read. " \
          'Set cloud_metadata = true on the node, or put the fact in the blocklist of facter.conf'
        )
      end
    end
  end
end
