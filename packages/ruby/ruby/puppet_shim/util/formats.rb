# frozen_string_literal: true

module Puppet
  module Util
    module Json
      extend PuppetShim::NamesMissingParts

      class ParseError < StandardError; end

      def self.load(text, options = {})
        JSON.parse(text, symbolize_names: options[:symbolize_keys] || options[:symbolize_names])
      rescue JSON::ParserError => e
        raise ParseError, e.message
      end

      def self.dump(value, options = {})
        options[:pretty] ? JSON.pretty_generate(value) : value.to_json
      end
    end

    module Yaml
      extend PuppetShim::NamesMissingParts

      class YamlLoadError < Puppet::Error; end

      def self.safe_load(text, classes = [], file = nil)
        return YAML.safe_load(text, classes, [], true, file) || false if RUBY_VERSION < '2.6'

        YAML.safe_load(text, permitted_classes: classes, aliases: true, filename: file) || false
      rescue Psych::Exception => e
        raise YamlLoadError, e.message
      end

      def self.safe_load_file(file, classes = [])
        safe_load(File.read(file, encoding: 'BOM|UTF-8'), classes, file)
      end
    end
  end
end
