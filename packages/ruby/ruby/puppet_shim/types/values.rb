# frozen_string_literal: true

module PuppetShim
  # A resource's attributes and their values.
  module ResourceValues
    attr_reader :original_parameters, :provider

    def [](name)
      self.fail "Invalid parameter #{name}(#{name.to_sym.inspect})" unless self.class.validattr?(name)
      @parameters[attribute_named(name)]&.value
    end

    def []=(name, value)
      self.fail "no parameter named '#{name}'" unless self.class.validattr?(name)
      name = attribute_named(name)
      raise Puppet::Error, "Got nil value for #{name}" if value.nil?

      attribute = newattr(name)
      begin
        attribute&.value = value
      rescue Puppet::Error, ArgumentError => e
        raise Puppet::ResourceError, "Parameter #{name} failed on #{ref}: #{e.message}", e.backtrace
      end
    end

    def delete(name)
      @parameters.delete(name.to_sym) or raise Puppet::DevError, "Undefined attribute '#{name}' in #{self}"
    end

    def name
      self[:name]
    end

    # False when there is not exactly one.
    def name_var
      self.class.key_attributes.one? && self.class.key_attributes.first
    end

    def uniqueness_key
      self.class.key_attributes.sort.map { |name| self[name] }
    end

    def value(name)
      parameter(name)&.value
    end

    def should(name)
      property(name)&.should
    end

    def parameter(name)
      @parameters[name.to_sym]
    end

    def property(name)
      found = @parameters[name.to_sym]
      found if found.is_a?(Puppet::Property)
    end

    def propertydefined?(name)
      @parameters.key?(name.to_sym)
    end

    def parameters
      @parameters.dup
    end

    def properties
      @parameters.values_at(*self.class.properties.map(&:name)).compact
    end

    def parameters_with_value
      @parameters.values_at(*self.class.allattrs).compact
    end

    def eachparameter(&block)
      parameters_with_value.each(&block)
    end

    def eachproperty(&block)
      properties.each(&block)
    end

    def to_hash
      @parameters.transform_values(&:value)
    end

    # Nil for an attribute that needs a feature which the provider lacks.
    def newattr(attribute)
      attribute = attribute.name if attribute.is_a?(Class)
      declared = self.class.attrclass(attribute) or raise Puppet::Error, "Resource type #{type} does not support parameter #{attribute}"
      return @parameters[attribute] ||= declared.new(resource: self) if !provider || provider.class.supports_parameter?(declared)

      debug { "Provider #{provider.class.name} lacks one of the features #{declared.required_features.join(', ')}; not managing #{attribute}" }
      nil
    end

    def add_property_parameter(name)
      return false if !self.class.validproperty?(name) || @parameters[name]

      newattr(name)
      true
    end

    # A default of `false` counts as none.
    def set_default(name)
      return if @parameters.key?(name) || !self.class.attrclass(name)&.method_defined?(:default)

      attribute = newattr(name) or return
      default = attribute.default
      default ? attribute.value = default : @parameters.delete(name)
    end

    def copy_metaparams(others)
      others.each { |name, attribute| self[name] = attribute.value if attribute.metaparam? && name != :alias }
      nil
    end

    def provider=(chosen)
      if chosen.is_a?(Puppet::Provider)
        (@provider = chosen).resource = self
      else
        found = self.class.serving_provider(chosen) or raise ArgumentError, "Could not find #{chosen} provider of #{type}"
        @provider = found.new(self)
      end
    end

    protected

    def set_sensitive_parameters(names)
      names.each { |name| parameter(name)&.sensitive = true }
      @parameters.each_value { |it| it.sensitive ||= it.is_sensitive if it.respond_to?(:is_sensitive) }
    end

    private

    def attribute_named(name)
      name = name.to_sym
      (name == :name && name_var) || name
    end

    def set_name(given)
      self[name_var] = given.delete(name_var) if name_var
    end

    # Defaults come last, so that they can depend on whatever was given.
    def set_parameters(given)
      set, unset = (self.class.allattrs | given.keys).partition { |name| given.key?(name) }
      set.each do |name|
        self[name] = given[name]
      rescue Puppet::Error, ArgumentError, TypeError
        raise
      rescue StandardError => e
        raise Puppet::DevError, "Could not set #{name} on #{type}: #{e.message}", e.backtrace
      end
      unset.each { |name| set_default(name) }
    end
  end
end
