# frozen_string_literal: true

module Puppet
  module Util
    module RetryAction
      extend PuppetShim::NamesMissingParts

      # No StandardError, so that an outer retry does not start it all again.
      class RetryException < Exception
        class RetriesExceeded < self; end
      end

      # The pauses are 0.1 s, 0.3 s, 0.7 s and so on.
      def self.retry_action(options)
        retries = options.fetch(:retries)
        (0..retries).each do |failures|
          sleep((2**failures - 1) / 10.0)
          return yield
        rescue *(options[:retry_exceptions] || StandardError) => e
          raise RetryException::RetriesExceeded, "#{retries} exceeded: #{e.message}" if failures == retries

          Puppet.info("Trying again after #{e.class}: #{e.message}")
        end
      end
    end
  end
end
