# frozen_string_literal: true

module PuppetShim
  # The providers of an installed Puppet or OpenVox, which are loaded on the stand-in as a module's are.
  module InstalledPuppet
    LANDMARK = 'puppet/provider/package/apt.rb'
    PACKAGED = %w[/opt/puppetlabs/puppet/lib/ruby/vendor_ruby /usr/lib/ruby/vendor_ruby /usr/share/ruby/vendor_ruby].freeze
    # The providers' own helpers. Any other file of Puppet's counts as loaded, since the stand-in takes its place.
    HELPERS = %r{\Apuppet/(?:etc|provider/(?:\w+/.+|nameservice)|util/(?:libuser|rpm_compare|user_attr|package/version/.+))\z}.freeze

    # Ruby's `require_relative` does not go through `require`, where Puppet's files are otherwise kept out.
    module Loading
      private

      def require_relative(feature)
        path = File.expand_path(feature, File.dirname(caller_locations(1, 1).first.absolute_path))
        inside = path.delete_prefix("#{InstalledPuppet.open}/").delete_suffix('.rb')
        inside.match?(%r{\Apuppet(?:/|\z)}) ? InstalledPuppet.require_helper(inside) : require(path)
      end
    end

    class << self
      # Its library folder; nil if there is none.
      def open
        return @folder if defined?(@folder)

        @folder = find&.then { |folder| File.realpath(folder) }
        prepare if @folder
        @folder
      end

      # A provider is loaded through its type, which does so only once.
      def require_helper(feature)
        type, provider = feature.match(%r{\Apuppet/provider/(package|service|user|group)/(\w+)\z})&.captures
        return Puppet::Type.type(type).provider(provider) if type

        HELPERS.match?(feature) && require("#{@folder}/#{feature}.rb")
      end

      private

      def find
        ($LOAD_PATH - ModuleFiles.folders + PACKAGED).find { |folder| File.file?("#{folder}/#{LANDMARK}") } ||
          Gem.find_latest_files(LANDMARK, false).first&.delete_suffix("/#{LANDMARK}")
      end

      def prepare
        Object.include(Loading)
        Puppet.autoload(:Etc, "#{@folder}/puppet/etc.rb")
      end
    end
  end
end
