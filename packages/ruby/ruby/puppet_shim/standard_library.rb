# frozen_string_literal: true

# Puppet loads much of Ruby's standard library, and modules use it without a `require`. Here each part is loaded
# when it is first used.
{
  Base64: 'base64', Benchmark: 'benchmark', CGI: 'cgi', CSV: 'csv', Date: 'date', DateTime: 'date',
  Digest: 'digest', ERB: 'erb', Etc: 'etc', FileUtils: 'fileutils', Find: 'find', Forwardable: 'forwardable',
  IPAddr: 'ipaddr', IPSocket: 'socket', Addrinfo: 'socket', JSON: 'json', Logger: 'logger',
  Open3: 'open3', OpenSSL: 'openssl', OpenStruct: 'ostruct', PP: 'pp', Pathname: 'pathname', Psych: 'psych',
  RbConfig: 'rbconfig', Resolv: 'resolv', SecureRandom: 'securerandom', Set: 'set', Shellwords: 'shellwords',
  Singleton: 'singleton', Socket: 'socket', SocketError: 'socket', StringIO: 'stringio', StringScanner: 'strscan',
  TCPSocket: 'socket', Tempfile: 'tempfile', Timeout: 'timeout', URI: 'uri', YAML: 'yaml', Zlib: 'zlib',
  DeepMerge: 'deep_merge/core', Delegator: 'delegate', SimpleDelegator: 'delegate', UDPSocket: 'socket',
  Facter: File.expand_path('../facter/api.rb', __dir__), PSON: 'puppet_shim/pson', SemanticPuppet: 'puppet_shim/rich_values'
}.each { |constant, feature| autoload(constant, feature) unless Object.const_defined?(constant) }

# Every `net/` library opens this module, so it cannot be an autoload of one of them.
module Net
  def self.const_missing(name)
    require('net/http') ? const_get(name) : super
  end
end

module PuppetShim
  # A part such as `uri/generic` opens URI, whose autoload would then require that part again, half read.
  def self.load_whole_library(feature)
    constant = { 'uri' => :URI, 'json' => :JSON, 'psych' => :Psych, 'openssl' => :OpenSSL }[feature[%r{\A\w+(?=/)}]]
    Object.const_get(constant) if constant && Object.autoload?(constant)
  end

  # Gives `owner` stand-ins for the methods that `feature` adds to it. The real ones take precedence once loaded.
  def self.autoload_methods(owner, feature, *names)
    stand_ins = Module.new
    names.each do |name|
      stand_ins.define_method(name) do |*arguments, &block|
        require feature
        stand_ins.instance_methods.each { |stand_in| stand_ins.remove_method(stand_in) }
        __send__(name, *arguments, &block)
      end
      stand_ins.__send__(:ruby2_keywords, name)
    end
    owner.include(stand_ins)
  end

  autoload_methods Object, 'json', :to_json, :JSON
  autoload_methods Object, 'yaml', :to_yaml
  autoload_methods Object, 'puppet_shim/pson', :to_pson
  autoload_methods Object, 'pp', :pretty_inspect
  autoload_methods Object, 'uri', :URI
  autoload_methods Object, 'pathname', :Pathname
  autoload_methods Array, 'shellwords', :shelljoin
  autoload_methods String, 'shellwords', :shellescape, :shellsplit
  autoload_methods Time, 'time', :iso8601, :xmlschema, :rfc2822, :httpdate, :to_date, :to_datetime
  autoload_methods Time.singleton_class, 'time', :parse, :strptime, :iso8601
  autoload_methods Dir.singleton_class, 'tmpdir', :tmpdir, :mktmpdir
  [Array, Hash, Range].each { |kind| autoload_methods kind, 'set', :to_set } unless [].respond_to?(:to_set)
end

# Ruby 3.2 dropped these, and Puppet puts them back.
[Dir, File].each { |kind| kind.singleton_class.alias_method(:exists?, :exist?) unless kind.respond_to?(:exists?) }

# Puppet's messages, and so modules', are marked for translation.
module Kernel
  private

  def _(message)
    message
  end

  def n_(singular, plural, count)
    count == 1 ? singular : plural
  end
end
