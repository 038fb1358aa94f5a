# frozen_string_literal: true

module Puppet
  # How a provider ends the run early, as before a reboot.
  class Application < PuppetShim::StandIn
    class << self
      attr_reader :run_status

      def stop!
        raise PuppetShim::Unsupported, "#{self}.stop! while compiling" if PuppetShim.compiling?

        @run_status = :stop_requested
        PuppetShim::Node.notify('end_run')
      end

      # The run goes on, and the next one has a new Ruby in any case.
      def restart!
        @run_status = :restart_requested
      end

      def stop_requested?
        run_status == :stop_requested
      end

      def restart_requested?
        run_status == :restart_requested
      end

      def interrupted?
        !clear?
      end

      def clear?
        run_status.nil?
      end
    end
  end
end
