# frozen_string_literal: true

module Bunraku
  module Agent
    # Finds, before anything changes, what a catalog's types and providers need and the stand-in lacks. It loads them,
    # and then reads their files for names under Puppet and Facter that would fail only when they are reached.
    class ApiCheck
      MENTION = /(?<![\w:])(?:::)?((?:Puppet|Facter|SemanticPuppet)(?:::[A-Z]\w*)*)(?:\.([a-z_]\w*[?!]?))?/.freeze
      # Code for other systems is never reached here.
      OTHER_SYSTEMS = /::(?:ADSI|Plist|Windows)\b/.freeze
      RESCUED = /\A\s*rescue\s+([\w:,\s]+)/.freeze
      # Modules put their own names here, in files that they may load late.
      OPEN_NAMESPACES = /\APuppet::(?:Error|Provider|Type)::/.freeze

      def initialize(uses)
        @uses = uses
        @used = []
      end

      def problems
        @uses.flat_map { |type, providers| load_problems(type, providers) } + files_in_use.flat_map { |file| gaps_in(file) }
      end

      private

      def load_problems(name, named)
        type = Puppet::Type.load_type(name)
        @used << "type/#{name}.rb"
        return remote_problems(type) if type.respond_to?(:type_definition)
        return ["A #{name} provider in Ruby needs the type in Ruby too, which no module has"] if type.is_a?(PuppetShim::NativeType) && !type.applicable?

        named.filter_map { |provider| provider_problem(type, provider) }
      rescue StandardError, ScriptError => e
        ["The type #{name} cannot be loaded: #{e.message}"]
      end

      def provider_problem(type, name)
        subject = "The #{type.name} provider #{name ? "'#{name}'" : 'for this system'}"
        found = name ? type.serving_provider(name) : default_of(type)
        note(type.name, found)
        "#{subject} is neither native, nor in a module, nor in an installed Puppet" unless found
      rescue StandardError, ScriptError => e
        "#{subject} cannot be loaded: #{e.message}"
      end

      def remote_problems(type)
        return ["The type #{type.name} manages remote devices, which bunraku does not"] if type.apply_to == :device

        note(type.name, type.my_provider && type.name)
        []
      end

      # Asking a module's type would settle its default too early, and any of its providers may become suitable in the run.
      def default_of(type)
        return type.defaultprovider if type.is_a?(PuppetShim::NativeChoice)

        type.suitableprovider.then { |found| found.empty? ? type.provider_hash.values : found }
      end

      def note(type, providers)
        [providers].flatten.compact.each do |provider|
          next @used << "provider/#{type}/#{provider}.rb" unless provider.is_a?(Class)

          provider.ancestors.grep(Class).select { |it| it < Puppet::Provider && it.resource_type }
                  .each { |it| @used << "provider/#{it.resource_type.name}/#{it.name}.rb" }
        end
      end

      # All that has been loaded, but for types and providers that the catalog has no use for.
      def files_in_use
        PuppetShim::ModuleFiles.loaded.select do |file|
          part = file[%r{/puppet/(type/\w+\.rb|provider/\w+/\w+\.rb)\z}, 1]
          part.nil? || @used.include?(part) || !Puppet::Type.type(part.split('/')[1].chomp('.rb'))
        end
      end

      def gaps_in(file)
        text = File.read(file).scrub
        return [] if text.scan(MENTION).uniq.none? { |mention| lacking(*mention) }

        lines = code_lines(text)
        lines.each_value { |line| line[RESCUED, 1]&.scan(MENTION) { |path, _| define_exception(path) unless provided_for?(path, text) } }
        gaps = lines.flat_map { |number, line| line.scan(MENTION).map { |mention| [lacking(*mention), number] } }
        gaps.select { |name, _| name && !provided_for?(name, text) }.uniq(&:first)
            .map { |name, number| "#{name} is a part of Puppet's Ruby API that bunraku does not provide (#{file}:#{number})" }
      end

      # One that the stand-in lacks is never raised, so a `rescue` needs only its name.
      def define_exception(path)
        return unless lacking(path, nil) == path

        outer, _, name = path.rpartition('::')
        Object.const_get(outer).const_set(name, Class.new(Puppet::Error))
      end

      # The name as far as the first part that is missing; nil if it is all there.
      def lacking(path, method)
        return if path.match?(OTHER_SYSTEMS) || path.match?(OPEN_NAMESPACES)

        owner = path.split('::').reduce(Object) do |outer, name|
          return unless outer.is_a?(Module)
          return ("#{outer}::#{name}" if ours?(outer) && name != 'PUPPETVERSION' && name != 'FACTERVERSION') unless outer.const_defined?(name, false)

          outer.const_get(name, false)
        end
        "#{path}.#{method}" if method && ours?(owner) && !owner.respond_to?(method, true)
      end

      def ours?(namespace)
        namespace.is_a?(PuppetShim::NamesMissingParts)
      end

      # By line number, without comments and strings.
      def code_lines(text)
        require 'ripper'
        tokens = Ripper.lex(text).reject { |_, kind| %i[on_comment on_embdoc on_tstring_content].include?(kind) }
        tokens.group_by { |(number, _column), *| number }.transform_values { |line| line.map { |token| token[2] }.join }
      end

      # The code first asks whether it is there, or a module defines it.
      def provided_for?(name, text)
        last = Regexp.escape(name[/[^:.]+\z/])
        return true if text.match?(/(?:defined\?|respond_to\?).*\b#{last}/)

        definition = /^\s*(?:(?:class|module|def) +[\w:.]*\b#{last}(?!\w)|[\w:]*\b#{last} *=[^=])/
        @module_files ||= PuppetShim::ModuleFiles.folders.flat_map { |folder| Dir.glob('**/*.rb', base: folder).map { |file| "#{folder}/#{file}" } }
        @module_files.any? { |file| File.read(file).scrub.then { |code| code.include?(name[/\A\w+/]) && code.match?(definition) } }
      end
    end
  end
end
