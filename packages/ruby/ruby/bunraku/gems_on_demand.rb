# frozen_string_literal: true

# RubyGems takes longer to load than the rest of Ruby, and few modules need a gem. It is loaded by the first
# mention of Gem, or the first require that the standard library cannot satisfy.
module Bunraku
  module GemsOnDemand
    private

    def require(feature)
      super
    rescue LoadError => e
      raise unless e.path == feature.to_s && Object.autoload?(:Gem)

      super('rubygems')
      super
    end
  end
end

module Kernel
  private

  # RubyGems replaces this. That of Ruby 2.5 calls it first, while it is still loading.
  def gem(*requirements)
    gem(*requirements) if require 'rubygems'
  end
end

autoload :Gem, 'rubygems'
Object.include(Bunraku::GemsOnDemand)
