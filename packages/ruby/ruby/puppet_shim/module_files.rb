# frozen_string_literal: true

module PuppetShim
  # The Ruby files of the environment's modules: finds them, and tells Node which ones to watch for changes.
  module ModuleFiles
    # Names that would load an installed Puppet over the shim.
    PUPPETS_OWN = %r{\A(?:puppet|puppet_x|puppet_pal|facter|semantic_puppet)(?:\.rb)?\z|\A(?:puppet|facter)/}.freeze

    @loaded = []
    @reported = 0
    @features_seen = 0

    class << self
      attr_reader :folders

      def folders=(folders)
        @folders = folders
        @prefixes = nil
        @features_seen = $LOADED_FEATURES.size
        $LOAD_PATH.concat(folders)
      end

      def find(relative)
        @folders.map { |folder| "#{folder}/#{relative}" }.find { |file| File.file?(file) }
      end

      # False when no module has the file.
      def load_first(relative)
        file = find(relative) or return false
        load file
      end

      def remember(file)
        # Ruby records a required file under its real path.
        @prefixes ||= (@folders + @folders.map { |folder| File.realpath(folder) }).uniq.map { |folder| "#{folder}/" }
        @loaded << file if file.start_with?(*@prefixes) && !@loaded.include?(file)
      end

      def loaded
        $LOADED_FEATURES.drop(@features_seen).each { |file| remember(file) }
        @features_seen = $LOADED_FEATURES.size
        @loaded
      end

      def report_new
        return if loaded.size == @reported

        Node.notify('watch', @loaded.drop(@reported))
        @reported = @loaded.size
      end
    end

    # A file of Puppet's counts as loaded. What the shim lacks of it is named when it is used.
    module Loading
      private

      def require(feature)
        PuppetShim.load_whole_library(feature.to_s)
        return super unless PUPPETS_OWN.match?(feature.to_s)

        file = ModuleFiles.find("#{feature.to_s.delete_suffix('.rb')}.rb")
        file ? super(file) : false
      rescue LoadError => e
        raise unless feature == e.path && %w[deep_merge deep_merge/core].include?(feature)

        super("#{NativeType::BUNDLED}/deep_merge")
      end

      def load(file, *)
        ModuleFiles.remember(File.expand_path(file))
        super
      end
    end
    Object.include(Loading)
  end
end

module PuppetX; end
