# frozen_string_literal: true

require 'rspec_puppet/function_subject'

module RSpec::Puppet
  # For the groups whose subject is a catalog. Each says what to compile in `compile_subject`.
  module CatalogExampleGroup
    include ManifestMatchers
    include Support

    def catalogue
      @catalogue ||= compile_subject(exported: false)
    end

    def exported_resources
      -> { compile_subject(exported: true) }
    end
  end

  module ClassExampleGroup
    include CatalogExampleGroup

    private

    def compile_subject(exported:)
      parameters = let_value(:params)
      Coverage.add_filter('class', class_name)
      load_catalogue(parameters.nil? || parameters.empty? ? "include #{class_name}" : Manifest.resource('class', class_name, parameters), exported: exported)
    end
  end

  module DefineExampleGroup
    include CatalogExampleGroup

    private

    def compile_subject(exported:)
      Array(title).each { |one| Coverage.add_filter(class_name, one) }
      load_catalogue(Manifest.resource(class_name, title, let_value(:params)), exported: exported)
    end
  end

  module HostExampleGroup
    include CatalogExampleGroup

    private

    def compile_subject(exported:)
      load_catalogue(nil, module_name: nil, exported: exported)
    end

    def default_node_name
      class_name
    end
  end

  module TypeAliasExampleGroup
    include TypeAliasMatchers
    include Support

    def catalogue(value)
      load_catalogue("$test = #{Manifest.literal(value)}\nassert_type(#{self.class.top_level_description}, $test)")
    end

    def subject
      ->(value) { catalogue(value) }
    end
  end

  module FunctionExampleGroup
    include FunctionMatchers
    include ManifestMatchers
    include Support

    def subject
      @subject ||= find_function
    end

    def find_function(name = self.class.top_level_description)
      FunctionSubject.find(name, scope)
    end

    def call_function(name, *arguments, &block)
      Compiler.calling { scope.call_function(name, arguments, &block) }
    end

    def scope
      Compiler.lent || Compiler.scope(compile_request(Array(let_value(:pre_condition)).compact.join("\n")))
    end

    # With what the function has declared so far.
    def catalogue
      resources = scope.catalog.resources.reject { |resource| resource.ref == 'Class[main]' }.map do |resource|
        parameters = resource.to_hash.transform_keys(&:to_s)
        is_builtin = !resource.type.include?('::') && !Puppet::Type.type(resource.type).nil?
        [resource.type, resource.title, is_builtin, parameters, [], resource.tags.to_a, resource.file, resource.line, resource.exported]
      end
      Catalog.new({}, resources, [], scope.catalog.classes, scope.catalog.tags).tap do |catalog|
        # While it is compiled, a catalog also knows resources by their namevars.
        named = catalog.resources.select { |resource| resource.resource_type&.isomorphic? }
        named.each { |resource| catalog.alias(resource, resource.uniqueness_key) }
      end
    end
  end

  module TypeExampleGroup
    include TypeMatchers
    include Support

    def subject
      [Puppet::Type.type(class_name), title, let_value(:params) || {}]
    end
  end

  module ProviderExampleGroup; end
end
