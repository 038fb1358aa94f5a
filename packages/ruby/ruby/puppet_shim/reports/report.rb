# frozen_string_literal: true

require 'puppet_shim/reports/parts'

module Puppet
  # The processors that have been loaded, each a module that extends a report.
  class Reports < PuppetShim::StandIn
    @processors = {}

    # What a processor says of itself.
    module Described
      attr_accessor :doc
      alias desc doc=
    end

    class << self
      def register_report(name, _options = {}, &definition)
        processor = ::Module.new.extend(Util::Docs, Described)
        processor.define_method(:report_name) { name.to_sym }
        processor.module_eval(&definition)
        @processors[name.to_sym] = processor
      end

      def report(name)
        @processors[name.to_sym]
      end
    end
  end

  class Transaction
    # One run, as a processor sees it.
    class Report < PuppetShim::StandIn
      include PuppetShim::Record

      fields :host, :time, :configuration_version, :transaction_uuid, :report_format, :puppet_version, :status,
             :transaction_completed, :noop, :noop_pending, :environment, :logs, :metrics, :resource_statuses,
             :corrective_change, :server_used, :catalog_uuid, :code_id, :job_id, :cached_catalog_status
      alias name host
      alias master_used server_used

      # A processor's helpers may be named as it likes, and a name that it lacks is its own mistake.
      define_method(:method_missing, BasicObject.instance_method(:method_missing))

      def initialize(data)
        super
        @logs = Array(logs).map { |entry| Util::Log.new(entry) }
        @metrics = metrics.to_h.transform_values { |metric| Util::Metric.new(metric) }
        @resource_statuses = resource_statuses.to_h.transform_values { |each| Resource::Status.new(each) }
      end

      def raw_summary
        groups = metrics.values.to_h do |metric|
          counts = metric.values.to_h { |name, _label, value| [name.to_s, value] }
          [metric.name.to_s, metric.name.to_s == 'time' ? counts : counts.merge('total' => counts.fetch('total', 0))]
        end
        {
          'version' => { 'config' => configuration_version, 'puppet' => Puppet.version },
          'application' => { 'run_mode' => 'server', 'initial_environment' => nil, 'converged_environment' => environment },
          **groups, 'time' => groups.fetch('time', {}).merge('last_run' => Time.now.to_i)
        }
      end

      def summary
        raw_summary.sort.map do |group, values|
          shown = values.reject { |_name, value| value == 0 }.sort_by { |name, value| [name == 'total' ? 1 : 0, value.to_s] }
          lines = shown.map do |name, value|
            format("   %15s %s\n", "#{Util::Metric.labelize(name)}:", value.is_a?(Float) ? format('%0.2f', value) : value)
          end
          "#{Util::Metric.labelize(group)}:\n#{lines.join}"
        end.join
      end

      def exit_status
        changes, resources = metrics.values_at('changes', 'resources')
        return -1 unless changes && resources

        (changes['total'].positive? ? 2 : 0) | ((resources['failed'] + resources['failed_to_restart']).positive? ? 4 : 0)
      end
    end
  end
end
