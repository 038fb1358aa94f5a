# frozen_string_literal: true

module PuppetShim
  LOG_LEVELS = %i[debug info notice warning err alert emerg crit].freeze

  # `notice` and its kin, for whatever includes this. `log_source` may name the speaker.
  module Logging
    LOG_LEVELS.each do |level|
      define_method(level) do |message = nil, &block|
        next if level == :debug && !Puppet.debugging?

        send_log(level, block ? block.call : message)
      end
    end

    def send_log(level, message)
      Logging.write(level, message, log_source)
    end

    def warn_once(kind, key, message, *)
      Node.notify('warn_once', kind.to_s, key.to_s, message.to_s)
    end

    def deprecation_warning(message, key = nil)
      warn_once('deprecations', key || message, message)
    end

    def log_exception(exception, message = nil, options = {})
      send_log(options[:level] || :err, message.is_a?(String) ? message : exception.message)
    end

    def self.write(level, message, source)
      Node.notify('log', level.to_s, (message.is_a?(Array) ? message.join(' ') : message.to_s).scrub, source) unless @muted
    end

    # For work that the user did not ask for, whose remarks would only confuse.
    def self.muted
      outer = @muted
      @muted = true
      yield
    ensure
      @muted = outer
    end

    private

    def log_source; end
  end
end
