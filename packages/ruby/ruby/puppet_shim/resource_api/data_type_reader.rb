# frozen_string_literal: true

require 'strscan'

module Puppet
  module ResourceApi
    # Reads a type as a manifest writes it.
    class DataTypeReader
      WORDS = { 'default' => :default, 'true' => true, 'false' => false, 'undef' => nil }.freeze
      ESCAPES = { 'n' => "\n", 'r' => "\r", 's' => ' ', 't' => "\t", '"' => '"', '\\' => '\\', '$' => '$', "'" => "'" }.freeze

      def initialize(text)
        @scanner = StringScanner.new(text)
      end

      def whole
        type = value
        type.is_a?(DataType) && take(/\z/) ? type : refuse
      end

      private

      def take(pattern)
        @scanner.skip(/\s*/)
        @scanner.scan(pattern)
      end

      def value
        if (name = take(/[A-Z][\w:]*/)) then type(name)
        elsif take(/'((?:[^'\\]|\\.)*)'/m) then @scanner[1].gsub(/\\([\\'])/, '\1')
        elsif take(/"((?:[^"\\]|\\.)*)"/m) then @scanner[1].gsub(/\\./) { |escape| ESCAPES.fetch(escape[1], escape) }
        elsif take(%r{/((?:[^/\\]|\\.)*)/}m) then Regexp.new(@scanner[1])
        elsif (number = take(/-?(?:0x\h+|\d+(\.\d+)?)/)) then @scanner[1] ? Float(number) : Integer(number)
        elsif (word = take(/[a-z_][\w-]*/)) then WORDS.fetch(word, word)
        elsif take(/\{/) then list(/\}/) { [value, take(/=>/) ? value : refuse] }.to_h
        elsif take(/\[/) then list(/\]/) { value }
        else refuse
        end
      end

      def type(name)
        start = @scanner.pos - name.bytesize
        parameters = take(/\[/) ? list(/\]/) { value }.flatten : []
        DataType.new(name, parameters, @scanner.string.byteslice(start...@scanner.pos).strip)
      end

      def list(closing)
        items = []
        until take(closing)
          items << yield
          take(/,/) || @scanner.check(closing) || refuse
        end
        items
      end

      def refuse
        raise DevError, "The data type `#{@scanner.string}` could not be parsed at character #{@scanner.charpos + 1}"
      end
    end
  end
end
