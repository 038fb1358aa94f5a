# frozen_string_literal: true

module PuppetShim
  # A value that stays in Node, such as a Timestamp. Ruby can print it, compare it and pass it on.
  class RemoteValue < StandIn
    include Comparable
    include Held

    def self.build(handle, type_name, text)
      return URI.parse(text) if type_name == 'URI'

      CLASSES.fetch(type_name, self).new(handle, text)
    end

    # Makes one the way that a manifest would.
    def self.construct(type_name, *arguments)
      Puppet::Pops::Types::TypeParser.new.parse(type_name).create(*arguments)
    end

    attr_reader :to_s

    def initialize(handle, text)
      @handle = handle
      @to_s = text
    end

    def <=>(other)
      Node.ask('compare', self, other)
    end

    def ==(other)
      other.instance_of?(self.class) && to_s == other.to_s
    end
    alias eql? ==

    def hash
      to_s.hash
    end

    def to_json(*arguments)
      to_s.to_json(*arguments)
    end

    def to_rich
      Rich.new('value', @handle)
    end
  end

  # What Timestamp and Timespan share.
  class TimeValue < RemoteValue
    def to_i
      RemoteValue.construct('Integer', self)
    end

    def to_f
      RemoteValue.construct('Float', self)
    end

    def format(pattern, *zone)
      Compile.global_scope.call_function('strftime', [self, pattern, *zone])
    end
    alias strftime format
  end
end

module Puppet
  module Pops
    module Time
      extend PuppetShim::NamesMissingParts

      class Timespan < PuppetShim::TimeValue
        def self.parse(*arguments)
          construct('Timespan', *arguments)
        end
      end

      class Timestamp < PuppetShim::TimeValue
        def self.now
          construct('Timestamp')
        end

        def self.parse(*arguments)
          construct('Timestamp', *arguments)
        end

        def self.from_time(time)
          parse(time.getutc.strftime('%FT%T.%N UTC'))
        end

        def to_time
          ::Time.parse(to_s)
        end
      end
    end
  end
end

module SemanticPuppet
  extend PuppetShim::NamesMissingParts

  class Version < PuppetShim::RemoteValue
    class ValidationFailure < ArgumentError; end

    def self.parse(text)
      construct('SemVer', text)
    rescue Bunraku::ManifestError, Bunraku::CallerError
      raise ValidationFailure, "Unable to parse '#{text}' as a semantic version identifier"
    end

    def self.valid?(text)
      !parse(text).nil?
    rescue ValidationFailure
      false
    end

    def prerelease
      to_s[/\A[^-+]*-([^+]*)/, 1]
    end

    def build
      to_s[/\+(.*)/, 1]
    end

    %i[major minor patch].each_with_index { |part, index| define_method(part) { to_s.split('.')[index].to_i } }
  end

  class VersionRange < PuppetShim::RemoteValue
    def self.parse(text)
      construct('SemVerRange', text)
    rescue Bunraku::ManifestError, Bunraku::CallerError => e
      raise ArgumentError, e.message
    end

    def include?(version)
      Puppet::Pops::Types::TypeParser.new.parse("SemVer['#{self}']").instance?(version)
    end
    alias cover? include?
    alias === include?
  end
end

PuppetShim::RemoteValue::CLASSES = {
  'Timespan' => Puppet::Pops::Time::Timespan,
  'Timestamp' => Puppet::Pops::Time::Timestamp,
  'SemVer' => SemanticPuppet::Version,
  'SemVerRange' => SemanticPuppet::VersionRange
}.freeze
