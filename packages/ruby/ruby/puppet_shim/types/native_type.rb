# frozen_string_literal: true

module PuppetShim
  # A type that comes with bunraku. Node's schema lists its attributes; a file in `bundled` may give them behaviour.
  module NativeType
    # Laid out as a module's `lib`.
    BUNDLED = File.expand_path('../../bundled', __dir__)

    @schemas = Hash.new { |known, name| known[name] = Node.ask('built_in_type', name.to_s) }

    class << self
      def core?(name)
        @schemas[name] && @schemas[name][2]
      end

      def load_type(name)
        file = "#{BUNDLED}/puppet/type/#{name}.rb"
        File.file?(file) ? load(file) : define(name) if @schemas[name]
      end

      def define(name, options = {}, &behaviour)
        attributes, namevars, _core, isomorphic = @schemas[name]
        Puppet::Type.newtype(name, options) do
          extend NativeType
          @isomorphic = isomorphic
          attributes.each do |attribute, kind|
            next providify if attribute == 'provider'

            kind == 'property' ? newproperty(attribute) : newparam(attribute, namevar: namevars.include?(attribute))
          end
          define_singleton_method(:title_patterns) { [[TypeAttributes::PLAIN_TITLE, [[namevars.first.to_sym]]]] }
          class_eval(&behaviour) if behaviour
          seal
        end
      end
    end

    # False for one that is here only to be looked at, while Node applies it.
    def applicable?
      name != :file && File.file?("#{BUNDLED}/puppet/type/#{name}.rb")
    end

    # Declares attributes anew, each in its old place.
    def redefine(*names, **options, &definition)
      names.each do |name|
        next @validproperties[name] = property_class(name, options, &definition) if validproperty?(name)

        newparam(name, options.merge(namevar: paramclass(name).isnamevar?), &definition)
      end
    end

    private

    def seal
      if PuppetShim.compiling?
        %i[newparam newproperty].each do |method|
          define_singleton_method(method) { |*| raise Unsupported, "Adding to the built-in type '#{name}'" }
        end
      else
        extend NativeChoice if Node.ask('native_providers', name.to_s)
        @provider_files = provider_files_in([*ModuleFiles.folders, BUNDLED]) unless is_a?(NativeChoice)
      end
    end
  end
end
