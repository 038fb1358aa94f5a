# frozen_string_literal: true

# What facts ask of Puppet that differs from what a compile asks.
module Puppet
  remove_const(:Type)

  # stdlib's `service_provider` and `package_provider` make a dummy resource to learn the default provider.
  class Type < PuppetShim::StandIn
    def self.type(name)
      %i[package service].include?(name.to_sym) ? new : raise(PuppetShim::Unsupported, "The type #{name} in a fact")
    end

    def newpackage(*)
      { provider: { 'Debian' => :apt, 'RedHat' => Util.which('dnf') ? :dnf : :yum }[Facter.value('os.family')] }
    end

    def newservice(*)
      return { provider: :systemd } if File.directory?('/run/systemd/system')

      { provider: { 'Debian' => :debian, 'RedHat' => :redhat }.fetch(Facter.value('os.family'), :init) }
    end
  end

  # There is no compiler here to ask.
  def (Util::Package).versioncmp(left, right)
    lefts, rights = [left, right].map { |version| version.scan(/[-.]|\d+|[^-.\d]+/) }
    mine, theirs = lefts.zip(rights).find { |one, other| one != other }
    return left <=> right unless theirs

    separator = %w[- .].find { |mark| mine == mark || theirs == mark }
    return mine == separator ? -1 : 1 if separator

    [mine, theirs].all?(/\A[1-9]\d*\z/) ? mine.to_i <=> theirs.to_i : mine.upcase <=> theirs.upcase
  end
end
