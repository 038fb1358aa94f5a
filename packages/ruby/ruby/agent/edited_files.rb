# frozen_string_literal: true

module Bunraku
  module Agent
    # The files that a change will write, where a provider's kind tells. The journal then keeps them byte for byte.
    module EditedFiles
      module_function

      # Nil if they are not known.
      def of(resource)
        provider = resource.provider
        files = if provider.respond_to?(:edited_files) then provider.edited_files
                elsif provider.is_a?(Puppet::Provider::ParsedFile) then targets(provider)
                elsif provider.respond_to?(:ini_file, true) then ini_file(provider)
                elsif resource.type == :augeas then augeas(provider)
                end
        # A link is written through.
        files&.map { |file| File.exist?(file) ? File.realpath(file) : File.expand_path(file) }&.uniq
      end

      # True if the provider does nothing but write them.
      def whole_change?(resource)
        provider = resource.provider
        return false if resource.self_refresh?

        !provider.is_a?(Puppet::Provider::ParsedFile) || %i[create destroy flush].all? { |step| provider.method(step).owner == Puppet::Provider::ParsedFile }
      end

      def targets(provider)
        return unless provider.class.filetype.name == :flat

        named = [provider.resource.should(:target), provider.get(:target)].grep(String)
        named.empty? ? [provider.class.default_target] : named
      end

      # The providers of inifile, and their many subclasses.
      def ini_file(provider)
        [provider.respond_to?(:file_path, true) ? provider.send(:file_path) : provider.resource.value(:path)].grep(String).then { |found| found if found.any? }
      end

      # augeas_core's provider still has the tree on which it tried the changes.
      def augeas(provider)
        tree = provider.aug or return
        tree.match('/augeas/events/saved').map { |event| File.join(provider.resource[:root], tree.get(event).delete_prefix('/files')) }
      end
    end
  end
end
