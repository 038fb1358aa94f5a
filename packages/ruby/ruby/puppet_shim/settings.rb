# frozen_string_literal: true

module Puppet
  # Settings are Node's, and the same for as long as this process lives, but for the environment.
  class Settings < PuppetShim::StandIn
    # Puppet's settings that bunraku has no use for, as modules expect to find them.
    DERIVED = {
      always_retry_plugins: true, default_file_terminus: :rest, diff: 'diff', diff_args: '-u', tasks: false,
      digest_algorithm: 'sha256', supported_checksum_types: %w[sha256 sha384 sha512 sha224 md5].freeze,
      user: 'puppet', group: 'puppet', configtimeout: nil,
      masterport: :serverport, node_name_value: :certname, plugindest: :libdir,
      name: 'agent', cadir: '$ssldir/ca', cacert: '$cadir/ca_crt.pem', reportdir: '$vardir/reports',
      bucketdir: '$vardir/bucket', client_datadir: '$vardir/client_data', clientyamldir: '$vardir/client_yaml',
      statefile: '$statedir/state.yaml', certdir: '$ssldir/certs', privatedir: '$ssldir/private',
      privatekeydir: '$ssldir/private_keys', publickeydir: '$ssldir/public_keys',
      requestdir: '$ssldir/certificate_requests', hostcrl: '$ssldir/crl.pem', localcacert: '$certdir/ca.pem',
      hostcert: '$certdir/$certname.pem', hostprivkey: '$privatekeydir/$certname.pem',
      hostpubkey: '$publickeydir/$certname.pem'
    }.freeze
    OTHER_NAMES = %i[masterport node_name_value plugindest].freeze

    def initialize
      @known = {}
      @changed = {}
    end

    def [](name)
      @changed.fetch(name.to_sym) { given(name.to_sym) }
    end

    def value(name, _environment = nil)
      self[name]
    end
    alias interpolate value

    # Node has already chosen among the sections of the settings file.
    def values(_environment, _section)
      self
    end

    def valid?(name)
      DERIVED.key?(name.to_sym) || !ask(name.to_sym).nil?
    end
    alias include? valid?

    # Puppet makes the folders of these sections. Node makes them when it needs them.
    def use(*); end

    # While compiling, functions may only turn `strict` off for a moment, to read a variable that may not exist.
    def []=(name, value)
      name = name.to_sym
      raise PuppetShim::Unsupported, "Changing Puppet[:#{name}]" if PuppetShim.compiling? && name != :strict

      value = value.to_sym if name == :strict
      value == given(name) ? @changed.delete(name) : @changed[name] = value
    end

    # Manifests would not see the change.
    def refuse_lasting_change
      return if @changed.empty?

      @changed.clear
      raise PuppetShim::Unsupported, 'Leaving Puppet[:strict] changed'
    end

    private

    def ask(name)
      @known.fetch(name) { PuppetShim::Node.ask('setting', name.to_s).tap { |found| @known[name] = found unless name == :environment } }
    end

    def given(name)
      found = ask(name)
      return name == :strict ? found.first.to_sym : found.first if found

      derived = DERIVED.fetch(name) { raise PuppetShim::Unsupported, "The setting Puppet[:#{name}]" }
      return self[derived] if OTHER_NAMES.include?(name)

      derived.is_a?(String) ? derived.gsub(/\$(\w+)/) { self[Regexp.last_match(1)] } : derived
    end
  end
end
