# frozen_string_literal: true

module PuppetShim
  # How a type declares its attributes, and what may be asked about them.
  module TypeAttributes
    PLAIN_TITLE = /(.*)/m.freeze
    METAPARAMETERS = {}

    def initvars
      @paramhash = {}
      @validproperties = {}
      @doc ||= +''
    end

    def newparam(name, options = {}, &definition)
      @paramhash[name.to_sym] = parameter_class(name, 'Parameter', options, &definition)
    end

    def newmetaparam(name, options = {}, &definition)
      METAPARAMETERS[name.to_sym] = parameter_class(name, 'MetaParam', options, &definition).tap { |it| it.metaparam = true }
    end

    def newproperty(name, options = {}, &definition)
      raise Puppet::DevError, "Class #{self.name} already has a property named #{name}" if validproperty?(name)

      @validproperties[name.to_sym] = property_class(name, options, &definition)
    end

    def ensurable(&definition)
      newproperty(:ensure, parent: Puppet::Property::Ensure, &(definition || proc { defaultvalues }))
    end

    def ensurable?
      %i[exists? create destroy].all? { |method| public_method_defined?(method) }
    end

    def parameters
      @paramhash.keys
    end

    # In the order in which they are changed.
    def properties
      @validproperties.slice(:ensure).merge(@validproperties).values
    end

    def validproperties
      @validproperties.keys
    end

    def metaparams
      METAPARAMETERS.keys
    end

    def eachmetaparam(&block)
      metaparams.each(&block)
    end

    # In the order in which they are set.
    def allattrs
      key_attributes | (parameters & [:provider]) | properties.map(&:name) | parameters | metaparams
    end

    def attrclass(name)
      @validproperties[name] || @paramhash[name] || METAPARAMETERS[name]
    end

    def attrtype(name)
      { property: @validproperties, param: @paramhash, meta: METAPARAMETERS }.find { |_, table| table.key?(name) }&.first
    end

    def paramclass(name)
      @paramhash[name]
    end

    def propertybyname(name)
      @validproperties[name]
    end

    def metaparamclass(name)
      METAPARAMETERS[name&.to_sym]
    end

    def paramdoc(name)
      paramclass(name).doc
    end

    def metaparam?(name)
      METAPARAMETERS.key?(name.to_sym)
    end

    def validproperty?(name)
      @validproperties.fetch(name.to_sym, false)
    end

    def validparameter?(name)
      @paramhash.key?(name) || METAPARAMETERS.key?(name)
    end

    def validattr?(name)
      name.to_sym == :name || !attrclass(name.to_sym).nil?
    end
    alias valid_parameter? validattr?

    def key_attribute_parameters
      @paramhash.values.select { |parameter| parameter.name == :name || parameter.isnamevar? }
    end

    # Asked at each reading of a name, and fixed once the type has resources.
    def key_attributes
      @key_attributes ||= key_attribute_parameters.map(&:name)
    end

    def isomorphic?
      @isomorphic != false
    end

    def title_patterns
      raise Puppet::DevError, "The type '#{name}' has several namevars and so needs title_patterns" if key_attributes.size > 1

      key_attributes.map { |namevar| [PLAIN_TITLE, [[namevar]]] }
    end

    # The rest is the shim's own.

    # Nil when no pattern matches.
    def match_title(title)
      patterns = title_patterns or return { name: title }
      patterns.each do |pattern, parts|
        captures = pattern.match(title.to_s)&.captures or next
        return parts.zip(captures).map { |(name, convert), text| [name, convert ? convert.call(text) : text] }.to_h
      end
      nil
    end

    def attributes_in_title(title)
      match_title(title) or raise Puppet::Error, "No set of title patterns matched the title \"#{title}\"."
    end

    private

    def parameter_class(name, prefix, options, &definition)
      @key_attributes = nil
      made = Subclassing.declare(options[:parent] || Puppet::Parameter, name, options[:attributes] || {})
      Subclassing.publish(self, prefix, made)
      made.class_eval(&definition) if definition
      made.required_features = options[:required_features] if options[:required_features]
      made.isnamevar if options[:namevar]
      define_method("#{name}?") { true if [true, :true].include?(self[name]) } if options[:boolean]
      made
    end

    def property_class(name, options, &definition)
      made = Subclassing.publish(self, '', Subclassing.declare(options[:parent] || Puppet::Property, name, options))
      made.define_method(:retrieve) { provider.send(options[:retrieve]) } if options[:retrieve]
      made.class_eval(&definition) if definition
      made
    end
  end
end
