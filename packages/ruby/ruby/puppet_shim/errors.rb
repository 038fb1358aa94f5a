# frozen_string_literal: true

module Puppet
  class Error < RuntimeError
    attr_accessor :original, :file, :line, :pos

    # A place may come between the message and the cause. Node finds the place itself.
    def initialize(message = nil, *details)
      super(message)
      @original = details.grep(Exception).last
    end
  end

  module ExternalFileError; end

  class DevError < Error; end
  class ExecutionFailure < Error; end
  class MissingCommand < Error; end
  class ParseError < Error; end
  class ParseErrorWithIssue < ParseError; end
  class PreformattedError < ParseErrorWithIssue; end
  class ResourceError < Error; end

  module DataBinding
    class LookupError < Error; end
  end
end

module Bunraku
  # To a module's Ruby, a failure in the manifest's world is a ParseError.
  class ManifestError < Puppet::ParseError; end
end
