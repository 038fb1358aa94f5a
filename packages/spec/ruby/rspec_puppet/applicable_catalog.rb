# frozen_string_literal: true

module RSpec::Puppet
  # A catalog as an agent would take it: each type has checked its resources and added its own relationships.
  class ApplicableCatalog
    attr_reader :ral

    def initialize(catalog)
      @catalog = catalog
      @ral = Puppet::Resource::Catalog.new(catalog.name)
      catalog.resources.each { |resource| @ral.add_resource(resource.to_ral) }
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

    # Node knows the automatic relationships of the core types.
    def graph
      @graph ||= begin
        relations = @ral.resources.flat_map { |resource| relations_of(resource) }
        Compiler.compiling { Bunraku::Channel.ask('graph', @catalog.request, relations) }
      end
    end

    def relations_of(resource)
      RELATIONSHIPS.flat_map do |kind|
        resource.autorelation(kind).map do |edge|
          other = edge.source.equal?(resource) ? edge.target : edge.source
          [resource.ref, kind.to_s, other.ref]
        end
      end
    end
  end
end
