# frozen_string_literal: true

module PuppetShim
  module Isolation
    # Code is judged by the names that it uses. This notices when a module gives one of those names another meaning,
    # after which Node trusts no earlier result until the compile ends.
    module Patches
      NAME_OF = Module.instance_method(:name)

      @count = 0

      class << self
        attr_reader :count

        def note(owner, methods)
          return if Libraries.standard? || methods.none? { |name| Vocabulary.method?(name) }

          patch if owner.is_a?(Module) && Vocabulary.owner?(NAME_OF.bind(owner).call)
        end

        def note_mixin(owner, mixin)
          note(owner, mixin.instance_methods + mixin.private_instance_methods) unless Libraries.standard?
        end

        def patch
          Isolation.enter
          Node.notify('patched') if (@count += 1) == 1
        end
      end

      module Hooks
        private

        %i[method_added method_removed method_undefined singleton_method_added].each do |hook|
          define_method(hook) do |name|
            Patches.note(self, [name])
            super(name)
          end
        end

        %i[append_features prepend_features extend_object].each do |hook|
          define_method(hook) do |owner|
            Patches.note_mixin(owner, self)
            super(owner)
          end
        end
      end

      module EnvironmentHooks
        (%i[[]= clear delete delete_if filter! keep_if merge! reject! replace select! shift store update] & ENV.methods).each do |name|
          define_method(name) do |*arguments, &block|
            Patches.patch
            super(*arguments, &block)
          end
        end
      end

      ENV.singleton_class.prepend(EnvironmentHooks)
      Module.prepend(Hooks)
    end
  end
end
