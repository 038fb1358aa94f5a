# frozen_string_literal: true

module Puppet
  module ResourceApi
    # What a provider logs through. A block that raises is logged, and fails the resource once `set` has returned.
    class BaseContext
      attr_reader :type

      def initialize(definition)
        @type = definition.is_a?(Hash) ? TypeDefinition.new(definition) : definition
      end

      def failed?
        !!@failed
      end

      def reset_failed
        @failed = false
      end

      def feature_support?(feature)
        type.feature?(feature)
      end

      %i[device transport].each { |name| define_method(name) { raise PuppetShim::Unsupported, "The #{name} of a remote resource" } }

      # The titles may come before the message.
      %i[debug info notice warning err].each do |level|
        define_method(level) do |*titles, message|
          send_log(level, "#{titles.empty? ? @subject || type.name : reference(titles)}: #{message}")
        end
      end

      { creating: :created, updating: :updated, deleting: :deleted }.each do |during, done|
        define_method(during) { |titles, message: during.to_s.capitalize, &work| attempt(titles, message, :notice, &work) }
        define_method(done) { |titles, message: done.to_s.capitalize| notice("#{message}: #{titles}") }
      end

      def failing(titles, message: 'Failing', &work)
        attempt(titles, message, :warning, &work)
      end

      def processing(title, _is, _should, message = 'Processing', &work)
        attempt(title, message, :notice, &work)
      end

      def processed(title, is, should)
        notice("Processed #{title} from #{is} to #{should}")
      end

      def attribute_changed(title, attribute, is, should, message: nil)
        before, after = [is, should].map { |value| Puppet::Parameter.format_value_for_display(value) }
        notice(["#{title}: attribute '#{attribute}' changed from #{before} to #{after}", *message].join(': '))
      end

      def failed(titles, message: 'Updating has failed')
        err(titles, message)
      end

      def log_exception(exception, message: 'Error encountered', trace: false)
        err(["#{message}: #{exception}", *(exception.backtrace if trace)].join("\n"))
      end

      private

      def reference(titles)
        "#{type.name}[#{[titles].flatten.compact.join(', ')}]"
      end

      def attempt(titles, activity, level)
        @subject = "#{reference(titles)}: #{activity}"
        start = Time.now
        yield
        public_send(level, format('Finished in %.2f seconds', Time.now - start))
      rescue StandardError => e
        @failed = true
        log_exception(e, message: 'Failed')
      ensure
        @subject = nil
      end
    end

    class PuppetContext < BaseContext
      def send_log(level, message)
        Puppet.public_send(level, message)
      end
    end
  end
end
