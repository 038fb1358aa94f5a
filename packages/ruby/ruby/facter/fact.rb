# frozen_string_literal: true

module Facter
  module Util
    # One name, and the ways of finding its value. Of those that suit this machine, the heaviest to answer wins.
    class Fact
      # A core fact weighs nothing, but wins a tie.
      EXTERNAL_WEIGHT = 10_000

      attr_reader :name

      def initialize(name, core, external, environment)
        @name = name
        @core = core
        @external = external
        @environment = environment
        @resolutions = []
      end

      def add(options = {}, &block)
        define_resolution(options[:name], options, &block)
      end

      def define_resolution(name, options = {}, &block)
        found = resolution(name) || (options[:type] == :aggregate ? Core::Aggregate : Resolution).new(name, self)
        found.options(options)
        found.instance_eval(&block) if block
        @resolutions |= [found]
        @answer = nil
        found
      rescue StandardError, ScriptError => e
        report(e)
      end

      def resolution(name)
        @resolutions.find { |candidate| candidate.name == name } if name
      end

      def value
        [@environment, custom_value, @external, @core].compact.first
      end

      # Nil unless Ruby's answer outweighs what Node found.
      def custom_value
        return if @environment
        raise "The fact '#{name}' depends on itself" if @resolving

        @answer = nil if Facter.on_demand && @answer == [nil]
        @answer ||= [resolve]
        @answer.first
      end

      def custom?
        !@resolutions.empty?
      end

      def resolving?
        @resolving
      end

      def flush
        @resolutions.each(&:flush) if @answer
        @answer = nil
        @core = nil if Facter.load_definitions(name) && custom?
      end

      private

      def resolve
        @resolving = true
        contenders.lazy.select(&:suitable?).map(&:value).reject(&:nil?).first
      rescue StandardError, ScriptError => e
        report(e)
      ensure
        @resolving = false
      end

      def contenders
        floor = @external.nil? ? (0 unless @core.nil?) : EXTERNAL_WEIGHT
        heavy = @resolutions.select { |candidate| floor.nil? || candidate.weight > floor }
        heavy.sort_by.with_index { |candidate, index| [-candidate.weight, index] }
      end

      # A fact's own mistake costs only that fact, as in Facter. A gap of ours must not pass for an absent fact.
      def report(error)
        raise error if error.is_a?(PuppetShim::Unsupported)

        place = error.backtrace&.find { |frame| !frame.start_with?(Bunraku::Channel::OWN_FOLDER, '<internal:') }
        Facter.warn("Could not read the fact '#{name}': #{error.message} (#{place.to_s[/\A.+?:\d+/]})")
      end
    end
  end
end
