# frozen_string_literal: true

require 'json'
require 'time'

module PuppetShim
  # An object made from a part of a report's JSON, which it can turn back into.
  module Record
    def self.included(kind)
      kind.extend(Fields)
    end

    # Declares a record's keys.
    module Fields
      attr_reader :field_names

      def fields(*names)
        @field_names = names
        attr_accessor(*names)
      end

      def from_data_hash(data)
        new(data)
      end
    end

    def self.plain(value)
      case value
      when Record then value.to_data_hash
      when Hash then value.transform_values { |item| plain(item) }
      when Array then value.map { |item| plain(item) }
      when Time then value.iso8601(9)
      when Symbol then value.to_s
      else value
      end
    end

    def initialize(data)
      self.class.field_names.each { |name| instance_variable_set("@#{name}", data[name.to_s]) }
      @time = Time.parse(@time) if @time.is_a?(String)
    end

    def to_data_hash
      self.class.field_names.to_h { |name| [name.to_s, Record.plain(instance_variable_get("@#{name}"))] }
    end

    def to_json(*options)
      to_data_hash.to_json(*options)
    end
    alias to_pson to_json

    def encode_with(coder)
      to_data_hash.each { |key, value| coder[key] = value }
    end
  end
end

module Puppet
  module Util
    # Loads the class, which logs, so that its instances can be added here.
    Log.class_eval do
      include PuppetShim::Record

      fields :level, :message, :source, :tags, :time, :file, :line
      alias_method :to_s, :message

      def initialize(data)
        super
        @level = level&.to_sym
        @tags = Array(tags)
      end

      def tagged?(*wanted)
        wanted.flatten.any? { |tag| tags.include?(tag.to_s.downcase) }
      end

      def to_report
        "#{time} #{source} (#{level}): #{message}"
      end
    end

    # A group of counts, each a name, a label and a number.
    class Metric < PuppetShim::StandIn
      include PuppetShim::Record

      fields :name, :label, :values

      def self.labelize(name)
        name.to_s.capitalize.tr('_', ' ')
      end

      def initialize(data)
        super
        @values = values.sort_by { |_name, label| label.to_s }
      end

      def [](name)
        values.assoc(name)&.last || 0
      end
    end
  end

  class Transaction < PuppetShim::StandIn
    # One change to a resource, made or attempted.
    class Event < PuppetShim::StandIn
      include PuppetShim::Record

      fields :audited, :property, :previous_value, :desired_value, :historical_value, :message, :name, :status, :time,
             :redacted, :corrective_change
      alias to_s message

      def initialize(data)
        super
        @name = name&.to_sym
      end
    end
  end

  # What became of one resource.
  class Resource::Status < PuppetShim::StandIn
    include PuppetShim::Record

    fields :title, :file, :line, :resource, :resource_type, :provider_used, :containment_path, :evaluation_time, :tags,
           :time, :failed, :failed_to_restart, :changed, :out_of_sync, :skipped, :change_count, :out_of_sync_count,
           :events, :corrective_change
    # Reports do not carry these.
    attr_reader :restarted, :scheduled, :source_description

    %i[failed failed_to_restart changed out_of_sync skipped restarted scheduled].each { |state| alias_method "#{state}?", state }

    def initialize(data)
      super
      @events = Array(events).map { |event| Transaction::Event.new(event) }
    end
  end
end
