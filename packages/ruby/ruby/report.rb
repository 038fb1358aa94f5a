# frozen_string_literal: true

# Runs one report processor. The arguments are its name, its file, and the `lib` folders of the environment's modules.
require 'bunraku/channel'
require 'puppet_shim/standard_library'
require 'puppet_shim/puppet'
require 'puppet_shim/module_files'
require 'puppet_shim/reports/report'

name, file, *folders = ARGV.shift(ARGV.size)
PuppetShim.compiling = false
PuppetShim::ModuleFiles.folders = folders

Bunraku::Channel.serve do |_operation, json|
  load file unless Puppet::Reports.report(name)
  processor = Puppet::Reports.report(name) or raise Puppet::Error, "#{file} does not register the report '#{name}'"
  Puppet::Transaction::Report.from_data_hash(JSON.parse(json, max_nesting: false)).extend(processor).process
  nil
end
