# frozen_string_literal: true

module RSpec::Puppet
  # The Ruby objects behind modules' functions.
  module FunctionObjects
    @classes = {}
    @mockable = {}

    # For the stand-in's files of functions.
    module Noted
      private

      def function
        FunctionObjects.note(@name, super)
      end
    end
    PuppetShim::ModernFunction.prepend(Noted)

    class << self
      # Gives the object that is to run.
      def note(name, function)
        @classes[name] = function.class
        @mockable.fetch(name, function)
      end

      # One that serves every call until the example ends.
      def mockable(name)
        @mockable[name] ||= begin
          file = PuppetShim::ModuleFiles.find("puppet/functions/#{name.gsub('::', '/')}.rb")
          raise PuppetShim::Unsupported, "A Ruby object for the function '#{name}'" unless file

          Puppet::Functions.created_by(name) { load file }.new(nil, nil)
        end
      end

      def forget_mockable
        @mockable.clear
      end

      # Why no signature of a function in Ruby takes these arguments, in Puppet's words. Nil if one does.
      def mismatch(name, arguments, block)
        function = @classes[name] or return
        signatures = function.dispatcher.dispatchers.reject { |signature| signature.instance_variable_get(:@reports_mismatch) }
        forms = signatures.map { |signature| [*signature.description.first(2), signature.names.map(&:to_s)] }
        Bunraku::Channel.ask('signature_mismatch', name, forms, function.description[1], arguments, !block.nil?)
      end

      # In a catalog's error. Puppet names the parameter where our message counts it.
      def reworded(message)
        message.sub(/'([\w:]+)' argument (\d+)/) do |counted|
          function, position = Regexp.last_match.captures
          signatures = @classes[function]&.dispatcher&.dispatchers || []
          name = signatures.map { |signature| signature.names[position.to_i - 1] }.compact.first || signatures.first&.names&.last
          name ? "'#{function}' parameter '#{name}'" : counted
        end
      end
    end
  end
end
