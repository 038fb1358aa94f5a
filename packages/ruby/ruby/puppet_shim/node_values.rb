# frozen_string_literal: true

module PuppetShim
  Rich = Bunraku::Wire::Rich
  autoload :RemoteValue, 'puppet_shim/rich_values'

  # How data types and versions come from Node, in a compile and on a node alike.
  Bunraku::Wire.builders.merge!(
    'type' => ->(*fields) { Puppet::Pops::Types.build(*fields) },
    'value' => ->(*fields) { RemoteValue.build(*fields) }
  )

  # Anything else is its text, unless the process is a compile's.
  Bunraku::Wire.fallback = ->(value) { value.is_a?(Held) ? value.to_rich : value.to_s }

  # Marks an object that stands for one of Node's.
  module Held; end
end
