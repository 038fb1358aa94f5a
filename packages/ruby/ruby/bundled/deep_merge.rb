# frozen_string_literal: true

Object.send(:remove_const, :DeepMerge) if Object.autoload?(:DeepMerge)

# Puppet brings the deep_merge gem, and modules require it. This has its plain use, for a machine without the gem.
module DeepMerge
  extend PuppetShim::NamesMissingParts

  # Hashes are merged and arrays joined. Otherwise the source wins, unless it is nil or `preserve_unmergeables` is set.
  def self.deep_merge!(source, target, options = {})
    unknown = (options.keys - [:preserve_unmergeables]).first
    raise PuppetShim::Unsupported, "The option #{unknown} of deep_merge, without that gem," if unknown
    return target.merge!(source) { |_, old, new| deep_merge!(new, old, options) } if [source, target].all?(Hash)
    return target | source if [source, target].all?(Array)

    source.nil? || (options[:preserve_unmergeables] && target) ? target : source
  end
end

class Hash
  def deep_merge!(source, options = {})
    DeepMerge.deep_merge!(source, self, options)
  end

  def deep_merge(source, options = {})
    deep_merge!(source, { preserve_unmergeables: true }.merge(options))
  end
end
