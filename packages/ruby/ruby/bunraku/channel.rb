# frozen_string_literal: true

require 'bunraku/backports' if RUBY_VERSION < '3.1'
require 'bunraku/watchdog'
require 'bunraku/wire'

module Bunraku
  # A mistake that Node found while it answered Channel.ask.
  class CallerError < StandardError; end

  # Node is leaving this call for a reason of its own, which a plain `rescue` must not stop.
  class Unwind < Exception; end

  # The conversation with Node. Either side may call the other while it is being called.
  module Channel
    CALL, RETURN, RAISE, NOTIFY, TIMED_OUT = *0..4
    MAX_MESSAGE_BYTES = 256 * 2**20
    EXIT_SECONDS = 10
    OWN_FOLDER = File.expand_path('..', __dir__)
    # Ruby's own libraries, and ours: an error is shown at the line that called into them.
    LIBRARY_FOLDERS = [OWN_FOLDER, '<internal:', *$LOAD_PATH].freeze

    @input = IO.for_fd(3, 'rb')
    @output = IO.for_fd(4, 'wb')
    @output.sync = true
    @input.close_on_exec = @output.close_on_exec = true
    @unsent = String.new
    @questions = 0

    class << self
      # How often Node has been asked.
      attr_reader :questions

      # Answers each call with the block, which receives the operation's name and arguments. Never returns.
      def serve(&handler)
        @handler = handler
        start_watchdog
        while true
          step = catch(self) { await }
          step.call
          @unsent.clear
          @abandoned = false
          write([RETURN, nil])
        end
      end

      # As `Process.fork`. The fork carries on the conversation, and this process must `abandon` it.
      def fork
        pid = Process.fork
        deadline = @watchdog.deadline
        start_watchdog unless pid
        @watchdog.deadline = pid ? nil : deadline
        @watchdog.busy = true
        pid
      end

      # Leaves every call in progress, runs the block, and then answers Node's latest call with nil.
      def abandon(&step)
        @abandoned = step
        throw self, step
      end

      # Exits in good order, so that files are flushed and temporary ones removed.
      def finish
        @watchdog.deadline = (Time.now.to_f + EXIT_SECONDS) * 1000
        abandon { exit }
      end

      # Calls Node and returns its answer.
      def ask(operation, *arguments)
        raise CallerError, 'Node is not listening' if @abandoned

        @questions += 1
        write([CALL, operation, Wire.export(arguments)])
        await
      end

      # Tells Node something without waiting. It travels with the next message.
      def notify(operation, *arguments)
        queue([NOTIFY, operation, Wire.export(arguments)])
        nil
      end

      private

      def start_watchdog
        @watchdog = Watchdog.new { write([TIMED_OUT, *user_frame(Thread.main.backtrace)]) }
      end

      def await
        while true # Not `loop`, which would swallow a StopIteration from Node.
          kind, first, second, third = read
          @watchdog.deadline = third if kind == CALL
          @watchdog.busy = true
          case kind
          when CALL then answer(first, second)
          when RETURN then return first
          when RAISE then raise exception_from_node(first, second, third)
          end
        end
      end

      def answer(operation, arguments)
        write([RETURN, Wire.export(@handler.call(operation, *arguments))])
      rescue Exception => e # `exit`, a syntax error and a full stack all fail this call alone.
        throw self, @abandoned if @abandoned

        write(failure(e))
      end

      def read
        @watchdog.busy = false
        size = @input.read(4) or exit!(0)
        bytes = @input.read(size.unpack1('V'))
        load_message(bytes)
      rescue SystemCallError
        exit!(0)
      end

      # A value that cannot be built, such as a bad pattern, fails the call or the question that it came with.
      def load_message(bytes)
        Marshal.load(bytes)
      rescue StandardError => e
        raise unless bytes.getbyte(5) == CALL

        write(failure(e))
        read
      end

      def queue(message)
        bytes = Marshal.dump(message)
        raise ArgumentError, "A value from Ruby is over #{MAX_MESSAGE_BYTES >> 20} MiB" if bytes.size > MAX_MESSAGE_BYTES

        @unsent << [bytes.size].pack('V') << bytes
      end

      def write(message)
        queue(message)
        @output.write(@unsent)
        @unsent.clear
      rescue SystemCallError
        exit!(0)
      end

      # The token lets Node go on with its own error, should this one come back unrescued.
      def exception_from_node(class_name, message, token)
        Object.const_get(class_name).new(message).tap { |error| error.instance_variable_set(:@node_token, token) }
      end

      def failure(error)
        message = String.new(error.message.to_s).force_encoding(Encoding::UTF_8).scrub
        frames = error.backtrace || []
        frames = message.lines.first(1) + frames if error.is_a?(SyntaxError)
        [RAISE, error.class.name.to_s, message, error.instance_variable_get(:@node_token), *user_frame(frames)]
      end

      def user_frame(frames)
        frames.each do |frame|
          file, line = frame.match(/\A(.+?):(\d+)/)&.captures
          return [file, line.to_i] if file && !file.start_with?(*LIBRARY_FOLDERS)
        end
        []
      end
    end
  end
end
