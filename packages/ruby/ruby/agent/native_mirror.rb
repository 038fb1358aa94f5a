# frozen_string_literal: true

module Bunraku
  module Agent
    # For a resource that Node applies, when Ruby code asks whether it is about to change. Only Node can compare it.
    module NativeMirror
      def retrieve
        return super unless Channel.ask('applies_natively', type.to_s, original_parameters[:provider])

        differing = Channel.ask('call_native', 'differences', type.to_s, title).map(&:to_sym)
        (differing & self.class.validproperties).each do |name|
          newattr(name)&.then { |property| property.define_singleton_method(:should) { super() || :present } }
        end
        properties.each do |property|
          %i[insync? safe_insync?].each { |question| property.define_singleton_method(question) { |_| !differing.include?(name) } }
        end
        state = Channel.ask('call_native', 'read', type.to_s, title, original_parameters)
        state['ensure'] = state['ensure'].to_sym if state['ensure'].to_s.match?(/\A[a-z]+\z/)
        Puppet::Resource.new(self.class, title, parameters: state)
      end
    end
  end
end
