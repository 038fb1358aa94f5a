# frozen_string_literal: true

module PuppetShim
  # A template or a function's file, compiled once. Node names it by number, and sends its text when asked.
  class Code
    MAX_KEPT_WEIGHT = 8 * 2**20
    OVERHEAD_BYTES = 500
    # Text that a manifest put together is seldom seen again.
    INLINE_WEIGHT = 8

    @kept = {}
    @weight = 0

    class << self
      # The innermost code that is running.
      attr_accessor :running

      def fetch(number)
        code = @kept.delete(number) or return add(number, Node.ask('source_of', number))
        @kept[number] = code
      end

      def add(number, source)
        return if @kept.key?(number)

        kind, *fields = source
        code = PuppetShim.const_get(kind).new(*fields)
        Isolation.compiled(number, source)
        @weight += code.weight
        @weight -= @kept.shift.last.weight while @weight > MAX_KEPT_WEIGHT && !@kept.empty?
        @kept[number] = code
      end
    end

    attr_reader :weight

    def initialize(file, text, verdict)
      @file = file
      @weight = (OVERHEAD_BYTES + text.bytesize) * (file ? 1 : INLINE_WEIGHT)
      @verdict = verdict
    end

    private

    # Contained code reaches files only through File and Dir. Open code has other ways.
    def disclose_reads
      follows = Compile.cache(:follows_reads)
      return unless follows.fetch(:answer) { follows[:answer] = Node.ask('follows_reads') }

      @verdict.contained? ? require('puppet_shim/file_reads') : Node.notify('opened', nil)
    end

    def run
      outer = Code.running
      disclose_reads unless @verdict.pure?
      Isolation.enter unless @verdict.contained?
      call = Compile.current
      call.repeatable = false unless @verdict.pure?
      call.changes.expect if @verdict.mutates?
      Code.running = self
      yield
    ensure
      Code.running = outer
    end
  end

  # A file that defines a function.
  class FunctionFile < Code
    def initialize(file, text, name)
      @name = name
      @bytecode = RubyVM::InstructionSequence.compile(text, file, File.exist?(file) ? File.realpath(file) : file)
      super(file, text, Isolation::Examination.of_file(@bytecode))
    end
  end
end
