# frozen_string_literal: true

module PuppetShim
  # What Node needs of a type to read a declaration of it. `ruby-schema.ts` is the other end.
  module TypeDescription
    module_function

    def of(type)
      attributes = type.properties.map { |it| [it.name.to_s, 'property', prose(it)] } +
                   type.parameters.map { |name| [name.to_s, 'parameter', prose(type.paramclass(name))] }
      takes_providers = !type.respond_to?(:type_definition)
      [prose(type), attributes, type.key_attributes.map(&:to_s), type.isomorphic?, portable_title_patterns(type), takes_providers]
    end

    def parse_title(type, title)
      type.match_title(title)&.transform_keys(&:to_s)
    end

    def prose(documented)
      text = Puppet::Util::Docs.scrub(documented.doc.to_s)
      text unless text.empty?
    end

    # Nil when reading a title takes Ruby.
    def portable_title_patterns(type)
      patterns = type.title_patterns
      return if patterns.nil? || patterns.any? { |_pattern, parts| parts.any? { |part| Array(part).size > 1 } }

      patterns.map { |pattern, parts| [pattern == TypeAttributes::PLAIN_TITLE ? nil : pattern.to_s, parts.flatten.map(&:to_s)] }
    rescue Puppet::DevError
      nil
    end
  end
end
