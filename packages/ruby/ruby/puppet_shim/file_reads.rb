# frozen_string_literal: true

module PuppetShim
  # Tells Node which files contained code looks at. Where its content or kind is not all that counts, Node is told nil.
  module FileReads
    BY_PATH = %i[directory? exist? exists? file? open read readlines realpath].freeze
    TEXT_ONLY = %i[absolute_path? basename dirname expand_path extname join path split].freeze

    def self.tell(path)
      return if !Code.running || Isolation::Libraries.standard?

      Node.notify('opened', path.is_a?(String) && path.ascii_only? ? path : nil)
    end

    def self.follow(owner, by_path, left_alone)
      hooks = Module.new
      ((owner.singleton_methods | [:new]) - left_alone).each do |name|
        hooks.define_method(name) do |*arguments, &block|
          FileReads.tell(by_path.include?(name) && arguments.first)
          super(*arguments, &block)
        end
        hooks.__send__(:ruby2_keywords, name)
      end
      owner.singleton_class.prepend(hooks)
    end

    follow(File, BY_PATH, TEXT_ONLY)
    follow(Dir, [], [])
  end
end
