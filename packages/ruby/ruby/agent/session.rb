# frozen_string_literal: true

%w[assignments descriptions evaluation prefetcher run_catalog].each { |part| require "agent/#{part}" }

module Bunraku
  module Agent
    autoload :ApiCheck, 'agent/api_check'
    autoload :NativeMirror, 'agent/native_mirror'
    autoload :Restoration, 'agent/restoration'
    autoload :RunGraph, 'agent/run_graph'

    # What Node may ask in one run. Each public method is one operation, and a resource is named by its reference.
    class Session
      def start(facts, node, classes, search_path)
        # The folder of a packaged Ruby is not the system's, and its `gem` must not be taken for the system's.
        ENV['PATH'] = search_path
        Facter.start(facts)
        Facter.on_demand = true
        @catalog = RunCatalog.new(node)
        @catalog.add_class(*classes)
        @prefetcher = Prefetcher.new(@catalog)
        @born_here = {}
        @undoing = {}.compare_by_identity
        @unfinished = []
        @unchecked = []
        @evaluations = {}
        nil
      end

      # `uses` lists each type with the providers that are named for it; nil stands for the default.
      def missing(uses)
        ApiCheck.new(uses).problems
      end

      def describe_type(type)
        PuppetShim::TypeDescription.of(Puppet::Type.load_type(type))
      end

      def parse_title(type, title)
        PuppetShim::TypeDescription.parse_title(Puppet::Type.type(type), title)
      end

      def generates?(type)
        Puppet::Type.type(type).public_method_defined?(:generate)
      end

      def module_is_default(type, native)
        Puppet::Type.type(type).defaultprovider&.then { |default| !native.include?(default.name.to_s) }
      end

      # `undoing` is given in a rollback: the part of an undo record that is for Ruby.
      def declare(declaration, noop, undoing)
        resource = adopted(declaration) || rebuilt(declaration, undoing)
        resource.noop = noop
        @catalog.enter(resource, path: declaration['path'])
        @undoing[resource] = [declaration, undoing] if undoing
        [@unfinished, @unchecked].each { |waiting| waiting << resource }
        Descriptions.traits(resource)
      end

      def generate(ref)
        keep(finished(ref).generate)
      end

      def expand(ref)
        keep(finished(ref).eval_generate)
      end

      def relations(ref)
        resource = finished(ref)
        pre_run_checks
        Descriptions.relations(resource)
      end

      # Of a resource whose Deferred values are still to come, as far as they can be told without those.
      def early_relations(ref)
        @catalog.resource(ref)&.then { |mirror| Descriptions.relations(mirror) } || []
      rescue StandardError
        []
      end

      def unsuitable(ref)
        resource = @catalog.entered_as(ref)
        return if resource.suitable?
        return "Provider #{resource.provider.class.name} is not functional on this host" if resource.provider

        "Could not find a suitable provider for #{resource.type}"
      end

      def prefetch(ref)
        resource = @catalog.entered_as(ref)
        @prefetcher.prefetch(resource) unless @undoing.key?(resource)
        nil
      end

      def plan(ref)
        resource = finished(ref)
        prefetch(ref)
        @evaluations[ref] = @undoing.key?(resource) ? restoration(resource) : Evaluation.new(resource)
        [Descriptions.provider_name(resource), next_change(ref)]
      end

      %i[next_change sync flush undo].each do |step|
        define_method(step) { |ref, *arguments| @evaluations.fetch(ref).public_send(step, *arguments) }
      end

      def refresh(ref)
        @catalog.entered_as(ref).refresh
        nil
      end

      def read(ref)
        prefetch(ref)
        resource = @catalog.entered_as(ref)
        resource.class.validproperties.each { |name| resource.newattr(name) }
        Descriptions.state(resource)
      end

      def instances(name)
        type = Puppet::Type.type(name)
        raise Puppet::Error, "Could not find a suitable provider for #{name}" if type.providers.any? && !type.defaultprovider

        type.instances.map { |resource| Descriptions.instance(resource, Descriptions.state(resource)) }
      end

      # Nothing is read from them yet: a provider that keeps the file it has read would later write that copy back,
      # over the changes made in between. Only Ruby knows a managed resource by its munged name.
      def unmanaged(type)
        @catalog.resources_of_type(type.to_sym)
        Puppet::Type.type(type).instances.reject { |resource| managed?(resource) }.map do |resource|
          @born_here[resource.ref] = resource
          Descriptions.instance(resource, type == 'user' ? { 'uid' => Integer(resource.provider.uid) } : {})
        end
      end

      def finish
        @prefetcher.finish
        nil
      end

      def leave
        Channel.finish
      end

      def report_amendments
        Assignments.drain.select { |resource| @catalog.mirror?(resource) }.each do |resource|
          Channel.notify('amend', resource.type.to_s, resource.title.to_s, resource.bunraku_assigned, Descriptions.sensitive_names(resource))
        end
      end

      private

      # A type may complete its parameters in `finish`, once it can see the whole catalog.
      def finished(ref)
        @unfinished.shift.finish until @unfinished.empty?
        @catalog.entered_as(ref)
      end

      def pre_run_checks
        failures = @unchecked.slice!(0, @unchecked.size).count do |resource|
          resource.pre_run_check
          false
        rescue Puppet::Error => e
          resource.err(e.message)
          true
        end
        raise Puppet::Error, 'Some pre-run checks failed' if failures.positive?
      end

      # What Ruby code made may carry a provider that only its maker could set up, so it is not built again.
      def adopted(declaration)
        resource = @born_here[declaration['ref']] or return
        parameters = declaration['parameters']
        resource[:loglevel] = parameters['loglevel'] if parameters['loglevel']
        return resource unless parameters['ensure'] == 'absent' && !resource.deleting?

        resource[:ensure] = :absent
        resource.tap(&:purging)
      end

      # One that is amended in mid-run, or whose Deferred values have come, keeps what was prefetched for it.
      def rebuilt(declaration, undoing)
        earlier = @catalog.entered_as(declaration['ref']) unless undoing
        @catalog.build(declaration, partial: !undoing.nil?).tap { |resource| resource.provider = earlier.provider if earlier&.provider }
      end

      def restoration(resource)
        declaration, record = @undoing[resource]
        Restoration.new(resource, record, @prefetcher) { @catalog.enter(@catalog.build(declaration, partial: true)) }
      end

      def managed?(instance)
        @catalog.resource(instance.ref) || @catalog.alias_of(instance)
      end

      def keep(generated)
        [generated].flatten.compact.map do |resource|
          @born_here[resource.ref] = @catalog.enter(resource, mirror: true) unless managed?(resource)
          Descriptions.generated(resource)
        end
      end
    end
  end
end
