# frozen_string_literal: true

# Methods of newer Rubies that our own files use.
module Bunraku
  module Backports
    def self.add(owner, name, &body)
      owner.__send__(:define_method, name, &body) unless owner.method_defined?(name) || owner.private_method_defined?(name)
    end

    add(Kernel, :then) { |&block| yield_self(&block) }
    add(Module, :ruby2_keywords) { |*| nil }
    [Array, Hash, Enumerable].each { |kind| kind.__send__(:alias_method, :filter, :select) unless kind.method_defined?(:filter) }
    add(Enumerable, :filter_map) { |&block| map(&block).select(&:itself) }
    add(Enumerable, :tally) { group_by(&:itself).transform_values(&:size) }
    add(Hash, :except) { |*keys| reject { |key, _| keys.include?(key) } }
    add(Array, :union) { |*others| others.inject(uniq, :|) }
    add(Array, :difference) { |*others| others.inject(self, :-) }
    add(Array, :intersect?) { |other| !(self & other).empty? }
    add(Symbol, :start_with?) { |*prefixes| to_s.start_with?(*prefixes) }
    add(Symbol, :end_with?) { |*suffixes| to_s.end_with?(*suffixes) }

    if RUBY_VERSION < '2.6'
      [Array, Hash, Enumerable, Struct].each do |kind|
        plain = kind.instance_method(:to_h)
        kind.define_method(:to_h) { |&block| block ? Hash[(is_a?(Struct) ? each_pair : self).map(&block)] : plain.bind(self).call }
      end
      Hash.prepend(Module.new do
        def merge(*others, &block)
          others.size == 1 ? super : others.inject(dup) { |all, other| all.update(other, &block) }
        end
      end)
    end
  end
end
