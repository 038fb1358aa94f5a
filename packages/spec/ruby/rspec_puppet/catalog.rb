# frozen_string_literal: true

require 'rspec_puppet/applicable_catalog'

module RSpec::Puppet
  RELATIONSHIPS = %i[before require notify subscribe].freeze

  # A resource of a compiled catalog.
  class CatalogResource < Puppet::Resource
    alias to_ref ref
    alias exported? exported

    def initialize(fields)
      type, title, @builtin, parameters, sensitive, @tag_list, file, line, exported = fields
      super(type, title)
      @file, @line, @exported = file, line, exported
      @parameters = parameters.transform_keys(&:to_sym)
      @sensitive_parameters = sensitive.map(&:to_sym)
      (@parameters.keys & RELATIONSHIPS).each { |kind| @parameters[kind] = references(@parameters[kind]) }
    end

    def builtin_type?
      @builtin
    end

    def resource_type
      super if @builtin
    end

    def [](name)
      # Metaparameters are asked of every resource, and need no type to be loaded.
      return @parameters[name] if name == :alias || RELATIONSHIPS.include?(name)

      super.then { |value| value.nil? && key_for(name) == namevar ? to_hash[namevar] : value }
    end

    def ref
      @ref ||= super
    end

    # From a copy, since types change the list of sensitive parameters that they are given.
    def to_ral
      (resource_type || Puppet::Type::Component).new(dup.tap { |copy| copy.sensitive_parameters = sensitive_parameters.dup })
    end

    def tags
      @tags ||= Set.new(@tag_list)
    end

    def tagged?(*wanted)
      wanted.flatten.any? { |tag| tags.include?(tag.to_s.downcase) }
    end

    private

    def references(value)
      return value.map { |item| references(item) } if value.is_a?(Array)

      value.is_a?(String) && REFERENCE.match?(value) ? Puppet::Resource.new(value) : value
    end
  end

  # What `catalogue` gives.
  class Catalog < Puppet::Resource::Catalog
    SECRET = Puppet::Pops::Types::PSensitiveType::Sensitive

    attr_reader :request, :tags

    def initialize(request, resources, edges, classes, tags)
      super(request['node'])
      @request, @edges, @classes, @tags = request, edges, classes, tags
      add_resource(*resources.map { |fields| CatalogResource.new(fields) })
    end

    alias to_a resources

    # The modules in whose coverage it has been counted.
    def counted_for
      @counted_for ||= Set.new
    end

    def environment
      request['environment']
    end

    # The block gives a scope, and is called only if one is needed.
    def resolve_deferred(&make_scope)
      @make_scope = make_scope
      resources.each do |resource|
        resource.parameters.each do |name, given|
          value = resolved(given)
          resource.sensitive_parameters |= [name] if value.is_a?(SECRET)
          resource.parameters[name] = value.is_a?(SECRET) ? value.unwrap : value
        end
      end
    end

    # As a relationship finds it, which may also be by its namevar.
    def related(reference)
      type, title = Puppet::Resource.type_and_title(reference.to_s, nil)
      resource(type, title) || resources.find { |it| it.type == type && it.builtin_type? && it.uniqueness_key.first == title }
    end

    # With itself.
    def containers_of(resource)
      @containers ||= @edges.group_by { |_, content| resource(content) }.transform_values { |edges| edges.map { |container, _| resource(container) } }
      found = [resource]
      found.each { |inner| found.concat(@containers.fetch(inner, []) - found) }
    end

    def applicable
      @applicable ||= ApplicableCatalog.new(self)
    end

    def to_ral
      applicable.ral
    end

    # Where a resource was declared, and where these parameters got their values.
    def explain(resource, parameters)
      return [] if request.empty?

      Compiler.compiling { Bunraku::Channel.ask('explain', request, resource.type, resource.title, parameters.map(&:to_s)) }
    end

    private

    def resolved(value)
      case value
      when Array then value.map { |item| resolved(item) }
      when Hash then value.transform_values { |item| resolved(item) }
      when SECRET then SECRET.new(resolved(value.unwrap))
      when Puppet::Pops::Types::PBinaryType::Binary then value.binary_buffer
      when Puppet::Pops::Types::Deferred
        scope = @scope ||= @make_scope.call
        name, arguments = value.name, resolved(value.arguments)
        Compiler.calling { name.start_with?('$') ? scope.call_function('dig', [scope[name[1..-1]], *arguments]) : scope.call_function(name, arguments) }
      else value
      end
    end
  end
end
