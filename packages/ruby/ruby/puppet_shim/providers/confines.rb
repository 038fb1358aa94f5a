# frozen_string_literal: true

module PuppetShim
  # Where a provider can work, and where it wants to be the default. Neither is inherited.
  module Confines
    def confine(conditions)
      conditions.each do |kind, wanted|
        next if kind == :for_binary

        confines << [kind == :exists && conditions[:for_binary] ? :command : kind, wanted.is_a?(Array) ? wanted : [wanted]]
      end
    end

    # Asked afresh each time: the run may bring what was missing. The long form lists the confines that fail.
    def suitable?(short = true)
      return confines.all? { |kind, wanted| confine_holds?(kind, wanted) } if short

      confines.reject { |kind, wanted| confine_holds?(kind, wanted) }.group_by(&:first).transform_values { |it| it.flat_map(&:last) }
    end

    def defaultfor(facts)
      (@defaults ||= []) << facts
    end

    def notdefaultfor(facts)
      (@notdefaults ||= []) << facts
    end

    def default?
      !default_match.nil?
    end

    def default_match
      excluded, claimed = [@notdefaults, @defaults].map do |claims|
        claims&.find { |facts| facts.all? { |fact, wanted| fact == :feature ? feature_match(wanted) : fact_match(fact, wanted) } }
      end
      claimed unless excluded
    end

    # The number of facts in its claim counts first, and then how far down the line of parents it is.
    def specificity
      100 * (default_match || {}).size + ancestors.grep(Class).size
    end

    def fact_match(fact, wanted)
      found = Facter.value(fact).to_s.downcase
      !found.empty? && [wanted].flatten.any? { |one| one.is_a?(Regexp) ? one.match?(found) : one.to_s.downcase == found }
    end

    def feature_match(name)
      Puppet.features.send("#{name}?")
    end

    private

    def confines
      @confines ||= []
    end

    def confine_holds?(kind, wanted)
      case kind.to_sym
      when :command then wanted.all? { |program| program && Puppet::Util.which(program.to_s) }
      when :exists then wanted.all? { |path| path && File.exist?(path) }
      when :feature then wanted.all? { |name| feature_match(name) }
      when :any then wanted.any?
      when :true then truths(wanted).all?
      when :false then truths(wanted).none?
      else
        found = Facter.value(kind)
        found = Puppet[kind] if found.nil? && Puppet.settings.valid?(kind)
        wanted.any? { |one| one.to_s.casecmp?(found.to_s) }
      end
    end

    def truths(tests)
      tests.map { |test| test.respond_to?(:call) ? test.call : test }
    end
  end
end
