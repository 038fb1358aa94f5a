# frozen_string_literal: true

# Runs Ruby types and providers through an installed Puppet or OpenVox library, one step at a time. Order, noop,
# events and the report are the caller's: no Puppet transaction is ever started.

require 'bunraku/channel'

module Bunraku
  module Bridge
    OPERATIONS = %w[schema parse_title declare mirror generate expand relations unsuitable prefetch plan sync flush
                    refresh read instances unmanaged module_is_default finish].freeze

    # Returns nil, or why the library cannot be loaded.
    def self.start(surroundings)
      # The folder of a packaged Ruby was put first only to start it. Its `gem` must not be taken for the system's.
      ENV['PATH'] = surroundings['path']
      begin
        require 'puppet'
      rescue LoadError => e
        return e.message.lines.first.chomp
      end
      require 'bridge/library'
      require 'bridge/session'
      Library.set_up(surroundings)
      @session = Session.new(*surroundings.values_at('node', 'classes', 'containers'))
      nil
    end

    def self.call(operation, *arguments)
      return start(*arguments) if operation == 'start'
      raise ArgumentError, "Unknown operation #{operation}" unless OPERATIONS.include?(operation)

      @session.public_send(operation, *arguments).tap { @session.report_amendments }
    end
  end
end

Bunraku::Channel.serve { |operation, *arguments| Bunraku::Bridge.call(operation, *arguments) }
