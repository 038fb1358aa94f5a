# frozen_string_literal: true

module RSpec::Puppet
  # The functions that an example has defined with `newfunction`. As in Puppet, each stands in for any other of Puppet 3's
  # API, until the example ends. The compiler finds functions by their files, so each gets one.
  module Stubs
    Functions = Puppet::Parser::Functions
    FILE = <<~RUBY
      Puppet::Parser::Functions.newfunction(%<file_name>p, type: :rvalue) do |arguments|
        RSpec::Puppet::Stubs.fetch(%<name>p).call(self, arguments)
      end
    RUBY

    module Noted
      def newfunction(name, *)
        Stubs.names << name.to_s unless @awaited || Compiler.compiling? || PuppetShim::ModuleFiles.find("puppet/functions/#{name}.rb")
        super
      end
      ruby2_keywords :newfunction
    end
    Functions.singleton_class.prepend(Noted)

    @names = Set.new
    @folders = {}

    class << self
      attr_reader :names

      def fetch(name)
        definitions.fetch(name)
      end

      def forget
        names.each { |name| definitions.delete(name) }.clear
      end

      def add_to(request)
        return request if names.empty?

        # Only the manifest's own functions go before those that are built in.
        relays = (names & Functions::CORE).map { |name| "\nfunction #{name}(*$arguments) { #{file_name(name)}(*$arguments) }" }
        request.merge('stubs' => folder, 'code' => request['code'] + relays.join)
      end

      private

      def definitions
        Functions.instance_variable_get(:@stowaways)
      end

      def file_name(name)
        Functions::CORE.include?(name) ? "stubbed_#{name}" : name
      end

      def folder
        @folders[names.sort] ||= Dir.mktmpdir('stubs', Bunraku::Spec.setup['scratch']).tap do |made|
          functions = FileUtils.mkdir_p("#{made}/stubs/lib/puppet/parser/functions").first
          names.each { |name| File.write("#{functions}/#{file_name(name)}.rb", format(FILE, name: name, file_name: file_name(name))) }
        end
      end
    end
  end
end
