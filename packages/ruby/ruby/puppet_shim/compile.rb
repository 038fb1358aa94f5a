# frozen_string_literal: true

require 'puppet_shim/changes'
require 'puppet_shim/frozen'

module PuppetShim
  # What lasts for one compile, and for one of its calls from Node.
  module Compile
    MAX_KEPT_VALUES = 64

    Kept = Struct.new(:value, :snapshot)
    # `repeatable` says that Node may give this call's result again, for the same input and the same answers.
    Call = Struct.new(:handle, :repeatable, :changes, :global_scope)

    # Settings outlast the compile, so it gets copies. The environment is its own.
    module OwnSettings
      def [](name)
        name.to_sym == :environment ? Node.ask('setting', 'environment').first : super.dup
      end
    end
    Puppet::Settings.prepend(OwnSettings)

    class << self
      # Ruby objects that Node holds by index.
      attr_reader :objects
      attr_reader :current

      def start
        Template.forget_methods
        Frozen.forget
        Puppet::Node::Environment.forget unless Puppet.autoload?(:Node)
        @objects = []
        @caches = {}
        @kept = {}
        @current = Call.new(nil, false, Changes.new)
      end

      def cache(key)
        @caches[key] ||= {}
      end

      # A large value that Node names by number, so that it need not cross with each call.
      def kept(number)
        @kept.shift if @kept.size > MAX_KEPT_VALUES
        (@kept[number] = @kept.delete(number) || Kept.new(Node.ask('kept', number))).value
      end

      def snapshot_of(value)
        kept = @kept.each_value.find { |candidate| candidate.value.equal?(value) }
        kept ? kept.snapshot ||= Changes::Snapshot.new(value) : Changes::Snapshot.new(value)
      end

      def forget_kept
        @kept.clear
      end

      # For a question whose answer holds for the whole compile. Node still hears it, since the call depends on it.
      def remembered(*question)
        answers = cache(:answers)
        return answers[question] = Node.ask(*question) unless answers.key?(question)

        Node.notify(*question)
        answers[question]
      end

      def global_scope
        @current.global_scope ||= Puppet::Parser::Scope.new(nil)
      end

      # Gives the result of one call from Node, and whether it is repeatable.
      def call(handle)
        outer = @current
        call = @current = Call.new(handle, true, Changes.new)
        result = yield Puppet::Parser::Scope.new(handle)
        call.changes.report
        [result, call.repeatable]
      ensure
        @current = outer
        Puppet.settings.refuse_lasting_change
      end
    end
  end
end
