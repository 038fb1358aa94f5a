# frozen_string_literal: true

module PuppetShim
  # Types, attributes and providers are all classes that a block fills in.
  module Subclassing
    module_function

    # Each setting that the class has a writer for is given to it before the block runs.
    def declare(parent, name, settings = {})
      Class.new(parent).tap do |made|
        made.name = name.to_sym
        made.initvars
        settings.each { |setting, value| made.public_send("#{setting}=", value) if made.respond_to?("#{setting}=") }
      end
    end

    # Modules refer to them as constants, such as Puppet::Type::Cron::ProviderCrontab.
    def publish(owner, prefix, made)
      constant = "#{prefix}#{made.name.to_s.capitalize}"
      return made unless constant.match?(/\A[A-Z]\w*\z/)

      owner.send(:remove_const, constant) if owner.const_defined?(constant, false)
      owner.const_set(constant, made)
    end
  end
end
