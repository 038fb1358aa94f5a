# frozen_string_literal: true

module Puppet
  module Util
    # `fail` raises a Puppet::Error, or the class that comes first. Node adds the resource's place.
    module Errors
      def self.error_location(file, line = nil, column = nil)
        parts = { file: file, line: line, column: column }.reject { |_, part| part.to_s.empty? }
        parts.empty? ? '' : "(#{parts.map { |pair| pair.join(': ') }.join(', ')})"
      end

      def fail(*arguments)
        kind = arguments.first.is_a?(Class) ? arguments.shift : Puppet::Error
        raise adderrorcontext(kind.new(arguments.first.to_s), arguments[1])
      end

      def devfail(message)
        self.fail(DevError, message)
      end

      def adderrorcontext(error, cause = nil)
        error.set_backtrace(cause.backtrace) if cause.is_a?(Exception)
        error
      end

      def error_context
        " #{Errors.error_location(file, line)}".rstrip
      end
    end

    module Warnings
      { notice_once: :notice, debug_once: :debug, warnonce: :warning }.each do |method, level|
        said = {}
        define_method(method) { |message| said[message] ||= Puppet.public_send(level, message) || true }
        module_function method
      end
    end

    module Docs
      # Takes away the indentation that the lines after the first have in common.
      def scrub(text)
        indent = text.lines.drop(1).grep(/\S/).map { |line| line[/\A[ \t]*/].size }.min || 0
        text.gsub(/^[ \t]{0,#{indent}}/, '').gsub(/[ \t]+$/, '').strip
      end
      module_function :scrub
    end

    module Tagging
      def tag(*names)
        names.flatten.compact.each { |name| own_tags.merge([name.to_s.downcase, *name.to_s.downcase.split('::')]) }
      end

      def tags
        own_tags.dup
      end

      def tags=(names)
        own_tags.clear
        tag(*names)
      end

      def tagged?(*names)
        names.flatten.any? { |name| own_tags.include?(name.to_s.downcase) }
      end

      def merge_tags_from(other)
        own_tags.merge(other.tags)
      end

      private

      def own_tags
        @tags ||= Set.new
      end
    end
  end
end
