# frozen_string_literal: true

module PuppetShim
  # The types that are known. `Puppet::Type` is extended with this, and each type inherits it.
  module TypeRegistry
    TYPES = {}

    def newtype(name, options = {}, &definition)
      name = name.to_sym
      type = TYPES[name] = Subclassing.publish(Puppet::Type, '', Subclassing.declare(Puppet::Type, name, options))
      Puppet::Type.define_singleton_method("new#{name}") { |*arguments| type.new(*arguments) } unless name == :type
      type.class_eval(&definition) if definition
      type.ensurable if type.ensurable? && !type.validproperty?(:ensure)
      type.load_providers
      type
    rescue Exception
      TYPES.delete(name)
      raise
    end

    def type(name)
      name = name.to_s.downcase.to_sym
      TYPES.fetch(name) do
        return unless name.match?(/\A\w+\z/)

        load_definition(name)
        TYPES[name]
      end
    end

    def rmtype(name)
      TYPES.delete(name.to_sym)
    end

    def eachtype(&block)
      TYPES.each_value(&block)
    end

    # The rest is the shim's own.

    def load_type(name)
      type(name) or raise Puppet::DevError, "puppet/type/#{name}.rb does not define the resource type '#{name}'"
    end

    # Modules name a type's class, as in Puppet::Type::File::Owner, without having asked for the type.
    def const_missing(name)
      return super unless equal?(Puppet::Type)

      (type(name) if name.match?(/\A[A-Z][a-z\d_]*\z/)) or raise Unsupported, "Puppet::Type::#{name}"
    end

    private

    # A module's type wins over one that comes with bunraku, unless that is of Puppet's core.
    def load_definition(name)
      NativeType.load_type(name) if NativeType.core?(name) || !ModuleFiles.load_first("puppet/type/#{name}.rb")
    end
  end
end
