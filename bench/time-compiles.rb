# Loaded before reference-compile: compiles the node several times, and writes each time in milliseconds to `times`.
require 'puppet'
require 'puppet/parser/compiler'

module TimedCompiles
  def compile(node, *rest)
    catalog = nil
    times = Array.new(Integer(ENV.fetch('COMPILES'))) do
      started = Process.clock_gettime(Process::CLOCK_MONOTONIC, :float_millisecond)
      catalog = super(node, *rest)
      Process.clock_gettime(Process::CLOCK_MONOTONIC, :float_millisecond) - started
    end
    File.write('times', times.join(' '))
    catalog
  end
end
Puppet::Parser::Compiler.singleton_class.prepend(TimedCompiles)
