# frozen_string_literal: true

module Bunraku
  module Spec
    # What is logged is kept for the example to look at.
    module Log
      Message = Struct.new(:level, :message, :source) { %i[to_s inspect].each { |name| alias_method name, :message } }
      Collector = Struct.new(:logs)

      @messages = []
      @once = Set.new
      @destinations = {}.compare_by_identity
      @level = :notice

      class << self
        attr_reader :level, :messages, :once

        def level=(level)
          @level = level.to_sym
        end

        def clear
          [messages, once].each(&:clear)
        end

        def newdestination(destination)
          destination = :console if destination == 'console'
          raise PuppetShim::Unsupported, "The log destination #{destination.inspect}" unless destination == :console || destination.is_a?(Collector)

          @destinations[destination] = true
        end

        def with_destination(destination)
          newdestination(destination)
          yield
        ensure
          close(destination)
        end

        def close(destination)
          @destinations.delete(destination)
        end

        def close_all
          @destinations.clear
        end

        def write(level, text, source)
          message = Message.new(level.to_sym, text.to_s, source)
          return if PuppetShim::LOG_LEVELS.index(message.level) < PuppetShim::LOG_LEVELS.index(@level)

          messages << message
          @destinations.each_key { |destination| destination == :console ? show(message) : destination.logs << message }
        end

        private

        def show(message)
          (%i[debug info notice].include?(message.level) ? $stdout : $stderr).puts("#{message.level.capitalize}: #{message}")
        end
      end
    end
  end
end

module Puppet
  module Test
    extend PuppetShim::NamesMissingParts
    LogCollector = Bunraku::Spec::Log::Collector
  end
end

%i[level level= newdestination with_destination close close_all].each do |name|
  Puppet::Util::Log.define_singleton_method(name) { |*arguments, &block| Bunraku::Spec::Log.public_send(name, *arguments, &block) }
end
PuppetShim::Logging.define_singleton_method(:write) { |*entry| Bunraku::Spec::Log.write(*entry) }
