# frozen_string_literal: true

module RSpec::Puppet
  # A catalog as an agent would take it: each type has checked its resources and added its own relationships.
  class ApplicableCatalog
    # Their providers and automatic relationships are Node's.
    CORE = %w[Exec File Group Package Service User].freeze
    FILE_ORIGINS = %i[content source target].freeze

    attr_reader :ral

    def initialize(catalog)
      @catalog = catalog
      @ral = Puppet::Resource::Catalog.new(catalog.name)
      catalog.resources.each { |resource| @ral.add_resource(instance_of(resource)) }
    end

    # Cycles, and references to nothing.
    def faults
      graph.first
    end

    def automatic(resource, kind)
      @automatic ||= graph.last.group_by { |owner, its_kind, _| [owner, its_kind.to_sym] }
      @automatic.fetch([resource.ref, kind], []).map(&:last)
    end

    private

    def graph
      @graph ||= Bunraku::Channel.ask('graph', @catalog.request, @ral.resources.flat_map { |resource| relations_of(resource) })
    end

    def relations_of(resource)
      return [] if CORE.include?(resource.type.to_s.capitalize)

      RELATIONSHIPS.flat_map do |kind|
        resource.autorelation(kind).map do |edge|
          other = edge.source.equal?(resource) ? edge.target : edge.source
          [resource.ref, kind.to_s, other.ref]
        end
      end
    end

    def instance_of(resource)
      return resource.to_ral unless CORE.include?(resource.type)

      check_file(resource) if resource.type == 'File'
      is_foreign_command = resource.type == 'Exec' && (Bunraku::Spec::PretendedPlatform.windows || resource[:provider])
      check_commands(resource) if resource.type == 'Exec' && !is_foreign_command && !resource[:path]
      parameters = resource.parameters.merge(provider: ('shell' if is_foreign_command)).compact
      Puppet::Resource.new(resource.type, resource.title, parameters: parameters, file: resource.file, line: resource.line).to_ral
    end

    def check_commands(exec)
      commands = [[exec[:command]], exec[:onlyif], exec[:unless]].flat_map { |given| Array(given) }
      program = commands.map { |command| command.is_a?(Array) ? command.first : command.to_s[/[^\s"']+/] }.find { |it| !it&.start_with?('/') }
      raise Puppet::ResourceError, "Validation of #{exec.ref} failed: '#{program}' is not qualified and no path was specified" if program
    end

    def check_file(file)
      unless Puppet::Util.absolute_path?(file[:path].to_s) || file[:path].to_s.start_with?('/')
        raise Puppet::ResourceError, "Parameter path failed on #{file.ref}: File paths must be fully qualified, not '#{file[:path]}'"
      end
      return if FILE_ORIGINS.count { |name| file[name] } <= 1

      raise Puppet::ResourceError, "Validation of #{file.ref} failed: You cannot specify more than one of #{FILE_ORIGINS.join(', ')}"
    end
  end
end
