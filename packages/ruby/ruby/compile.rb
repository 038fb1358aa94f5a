# frozen_string_literal: true

# Runs the templates, functions and resource types of every environment, one compile at a time.
require 'bunraku/channel'
require 'puppet_shim/operations'
require 'puppet_shim/isolation'

Object.__send__(:remove_const, :Facter)
autoload :Facter, File.expand_path('facter/for_functions.rb', __dir__)
PuppetShim::ModuleFiles.folders = []
PuppetShim::Compile.start
Bunraku::Channel.serve do |operation, *arguments|
  PuppetShim::Operations.public_send(operation, *arguments)
ensure
  PuppetShim::ModuleFiles.report_new if PuppetShim::Isolation.entered?
end
