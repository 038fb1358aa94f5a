# frozen_string_literal: true

module PuppetShim
  module Isolation
    # Ruby's own libraries and gems belong to no environment. What one fork loaded of them, later ones find loaded.
    module Libraries
      STANDARD = %r{\A(?:
        base64|bigdecimal|cgi|csv|date|digest|erb|etc|fileutils|forwardable|ipaddr|json|net/https?|open3|openssl|ostruct|
        pathname|pp|psych|resolv|rubygems|securerandom|set|shellwords|socket|stringio|strscan|tempfile|time|timeout|
        tmpdir|uri|yaml|zlib
      )(?:/[\w/]+)?(?:\.rb|\.so)?\z}x.freeze

      FOLDERS = ($LOAD_PATH - [Node::OWN_FOLDER]).map { |folder| "#{folder}/" }.freeze

      @loaded = []

      class << self
        attr_reader :loaded

        # True while a part of Ruby or of the shim is being loaded.
        def standard?
          @standard
        end

        # A module may well have a `digest/murmur` of its own.
        def rubys_own?(feature)
          return feature.start_with?(*FOLDERS) if feature.start_with?('/')
          return false unless STANDARD.match?(feature)

          !feature.include?('/') || FOLDERS.any? { |folder| ['', '.rb', '.so'].any? { |ending| File.file?("#{folder}#{feature}#{ending}") } }
        end

        def loading(feature)
          outer = [@standard, @nested]
          is_shim = feature.start_with?('puppet_shim/')
          @standard ||= is_shim || rubys_own?(feature)
          return yield if @nested || is_shim || !Isolation.entered?
          return yield if !@standard && (feature.start_with?('/', '.') || ModuleFiles.find("#{feature.delete_suffix('.rb')}.rb"))

          @nested = true
          before = traces
          yield.tap { |is_new| @loaded << feature if is_new && traces == before }
        ensure
          @standard, @nested = outer
        end

        def load_ahead(features)
          features.each do |feature|
            require feature
          rescue ScriptError, StandardError
            next # The fork had changed the load path.
          end
        end

        private

        # A library that changes any of these has to do with this compile.
        def traces
          [ModuleFiles.loaded.size, Patches.count, Node.questions, Thread.list.size]
        end
      end

      module Loading
        private

        def require(feature)
          Libraries.loading(feature.to_s) { super }
        end
      end
      Object.include(Loading)
    end
  end
end
