# frozen_string_literal: true

# Applies Ruby types, one step at a time. Order, noop, events and the report are Node's. The arguments are the `lib`
# folders of the run.
require 'bunraku/channel'
require 'puppet_shim/standard_library'
require 'puppet_shim/puppet'
require 'puppet_shim/module_files'

PuppetShim.compiling = false
PuppetShim::ModuleFiles.folders = ARGV.shift(ARGV.size)
require 'agent/session'

session = Bunraku::Agent::Session.new
Bunraku::Channel.serve do |operation, *arguments|
  session.public_send(operation, *arguments)
ensure
  session.report_amendments
end
