# frozen_string_literal: true

module Bunraku
  # Ends this process when a call outlasts its deadline. Node is blocked in a read meanwhile, and cannot.
  class Watchdog
    LONGEST_SLEEP_SECONDS = 1
    SHORTEST_SLEEP_SECONDS = 0.05
    CPU_GRACE_SECONDS = 3

    # True while Ruby, rather than Node, has the turn.
    attr_writer :busy
    attr_reader :deadline

    def initialize(&last_words)
      @last_words = last_words
      @parent = Process.ppid
      @busy = false
      @deadline = nil
      Thread.new { watch }
    end

    def deadline=(milliseconds)
      return if milliseconds == @deadline

      @deadline = milliseconds
      limit_cpu
    end

    private

    def seconds_left
      @deadline ? @deadline / 1000.0 - Process.clock_gettime(Process::CLOCK_REALTIME) : Float::INFINITY
    end

    def watch
      loop do
        left = seconds_left
        sleep(left.negative? && !@busy ? LONGEST_SLEEP_SECONDS : left.clamp(SHORTEST_SLEEP_SECONDS, LONGEST_SLEEP_SECONDS))
        stop if @busy && (seconds_left.negative? || Process.ppid != @parent)
      end
    end

    def stop
      @last_words.call
    ensure
      Process.kill(:KILL, 0)
    end

    # C code that never lets another thread run is stopped by the kernel instead.
    def limit_cpu
      hard = Process.getrlimit(:CPU).last
      used = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
      soft = @deadline ? (used + [seconds_left, 0].max + CPU_GRACE_SECONDS).ceil : hard
      Process.setrlimit(:CPU, [soft, hard].min, hard)
    end
  end
end
