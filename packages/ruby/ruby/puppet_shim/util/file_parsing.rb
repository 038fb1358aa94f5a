# frozen_string_literal: true

module Puppet
  module Util
    # Turns the lines of a file into hashes and back, by the kinds of line that were declared.
    module FileParsing
      # One kind of line: `:text`, which is kept as it is, or a `:record` of fields.
      class FileRecord
        include Util

        RECORD_DEFAULTS = { absent: '', separator: /\s+/, joiner: ' ', optional: [], rollup: true }.freeze

        attr_accessor :absent, :block_eval, :joiner, :match, :name, :rollup, :rts, :separator
        attr_reader :fields, :optional, :type

        # The block parses a line, unless `block_eval` says that it defines methods.
        def initialize(type, options = {}, &block)
          @type = type.to_sym
          (text? ? options : RECORD_DEFAULTS.merge(options.compact)).each { |option, value| send("#{option}=", value) }
          return unless block

          block_eval == :instance ? instance_eval(&block) : define_singleton_method(block_eval || :process, &block)
        end

        %i[post_parse pre_gen to_line].each { |hook| define_method("#{hook}=") { |code| define_singleton_method(hook, &code) } }

        def fields=(names)
          @fields = names.map(&:to_sym)
          reserved = (@fields & %i[record_type target on_disk]).first
          raise ArgumentError, "Cannot have fields named #{reserved}" if reserved
        end

        def optional=(names)
          @optional = names.map(&:to_sym)
        end

        def text?
          type == :text
        end

        def join(record)
          fields.map do |field|
            next record[field].to_s unless [nil, :absent, [:absent]].include?(record[field])

            optional.include?(field) ? absent : raise(ArgumentError, "Field '#{field}' is required")
          end.compact.join(joiner)
        end

        # The shim's own. Nil for a line of another kind.
        def fields_of(line)
          return process(line.dup) if respond_to?(:process)

          values = match ? match.match(line)&.captures : split(line)
          fields.zip(values).map { |field, value| [field, value == absent ? :absent : value] }.to_h if values
        end

        private

        # What is left over belongs to the last field.
        def split(line)
          words = line.split(separator == ' ' ? / / : separator)
          words[fields.size - 1] = words.drop(fields.size - 1).join(joiner) if rollup && words.size > fields.size
          Array.new(fields.size) { |index| words[index] || :absent }
        end
      end

      attr_writer :line_separator, :trailing_separator

      def record_line(name, options, &block)
        raise ArgumentError, 'Must include a list of fields' unless options.key?(:fields)

        new_line_type(name, FileRecord.new(:record, options, &block))
      end

      def text_line(name, options, &block)
        raise ArgumentError, 'You must provide a :match regex for text lines' unless options.key?(:match)

        new_line_type(name, FileRecord.new(:text, options, &block))
      end

      def records?
        !line_kinds.empty?
      end

      def clear_records
        line_kinds.clear
      end

      def fields(kind)
        record_type(kind)&.fields.dup
      end

      def valid_attr?(kind, attribute)
        attribute.to_sym == :ensure || !!fields(kind)&.include?(attribute.to_sym)
      end

      def line_separator
        @line_separator || "\n"
      end

      def trailing_separator
        @trailing_separator != false
      end

      def lines(text)
        text.split(line_separator)
      end

      def parse(text)
        lines(text).map { |line| parse_line(line) or raise ResourceError, "Could not parse line #{line.inspect}" }
      end

      def parse_line(line)
        raise DevError, 'No record types defined; cannot parse lines' unless records?

        line_kinds.each_value do |kind|
          record = (kind.text? ? handle_text_line(line, kind) : handle_record_line(line, kind)) or next
          kind.post_parse(record) if kind.respond_to?(:post_parse)
          return record
        end
        nil
      end

      def handle_text_line(line, kind)
        { record_type: kind.name, line: line } if line.match?(kind.match)
      end

      def handle_record_line(line, kind)
        record = kind.fields_of(line) or return
        record.merge!(record_type: kind.name)
      end

      def to_line(record)
        kind = record_type(record[:record_type]) or raise ArgumentError, "Invalid record type #{record[:record_type].inspect}"
        kind.pre_gen(record = record.dup) if kind.respond_to?(:pre_gen)
        return record[:line] if kind.text?
        return kind.to_line(record) if kind.respond_to?(:to_line)

        line = kind.join(record)
        kind.rts ? line.sub(kind.rts == true ? /\s+$/ : kind.rts, '') : line
      end

      def to_file(records)
        "#{records.map { |record| to_line(record) }.join(line_separator)}#{line_separator if trailing_separator}"
      end

      private

      def line_kinds
        @record_types ||= {}
      end

      def record_type(name)
        line_kinds[name.to_sym]
      end

      def new_line_type(name, kind)
        raise ArgumentError, "Line type #{name} is already defined" if record_type(name)

        line_kinds[kind.name = name.to_sym] = kind
      end
    end
  end
end
