# frozen_string_literal: true

# Given to RSpec with --require. It lists in NOTE_WAITS the examples that spend most of their time in a child process,
# or leaves out those that SKIP_WAITS lists.
RSpec.configure do |config|
  id_of = ->(metadata) { "#{metadata[:rerun_file_path]}[#{metadata[:scoped_id]}]" }
  if ENV['SKIP_WAITS']
    ids = File.readlines(ENV['SKIP_WAITS'], chomp: true)
    config.filter_run_excluding(scoped_id: ->(_, metadata) { ids.include?(id_of.call(metadata)) }) if ids.any?
  else
    clocks = -> { [Process.times.then { |used| used.cutime + used.cstime }, Process.clock_gettime(Process::CLOCK_MONOTONIC)] }
    list = File.open(ENV['NOTE_WAITS'], 'a').tap { |file| file.sync = true }
    config.around do |example|
      before = clocks.call
      example.run
      in_children, elapsed = clocks.call.zip(before).map { |now, earlier| now - earlier }
      list.puts(id_of.call(example.metadata)) if in_children > [elapsed / 2, 0.02].max
    end
  end
end
