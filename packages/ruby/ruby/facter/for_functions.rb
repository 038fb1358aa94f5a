# frozen_string_literal: true

require_relative 'api'

# A Deferred function runs on the node, so its Facter has the node's facts.
facts = PuppetShim::Node.ask('local_facts')
Facter.start(facts) if facts
