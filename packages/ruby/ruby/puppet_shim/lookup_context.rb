# frozen_string_literal: true

module Puppet
  module Pops
    module Lookup
      extend PuppetShim::NamesMissingParts

      module HieraConfig
        extend PuppetShim::NamesMissingParts

        def self.symkeys_to_string(data)
          return data.map { |item| symkeys_to_string(item) } if data.is_a?(Array)
          return data unless data.is_a?(Hash)

          data.to_h { |key, item| [key.is_a?(Symbol) ? key.to_s : key, symkeys_to_string(item)] }
        end
      end

      # The last argument of a Hiera backend. Its caches stay in Ruby, so that they can hold any object.
      class Context < PuppetShim::StandIn
        FILES = {}
        private_constant :FILES

        # Contexts with the same `cache_handle` share a cache.
        def initialize(handle, cache_handle, explaining)
          @handle = handle
          @cache = PuppetShim::Compile.cache(cache_handle)
          @explaining = explaining
        end

        %w[interpolate environment_name module_name].each do |method|
          define_method(method) { |*arguments| PuppetShim::Node.ask('lookup_context', @handle, method, arguments, nil) }
        end

        def not_found
          throw :no_such_key
        end

        def explain(&message)
          PuppetShim::Node.ask('lookup_context', @handle, 'explain', [], message) if @explaining
          nil
        end

        def cache(key, value)
          @cache[key] = value
        end

        def cache_all(entries)
          @cache.merge!(entries)
          nil
        end

        def cache_has_key(key)
          @cache.key?(key)
        end

        def cached_value(key)
          @cache[key]
        end

        def cached_entries(&block)
          return Types::Iterable.on(@cache) unless block

          @cache.to_a.each { |entry| block.arity == 2 ? yield(*entry) : yield(entry) }
          nil
        end

        # What the block made of the file, kept between compiles until the file changes.
        def cached_file_data(path)
          stat = File.stat(path)
          version = [stat.ino, stat.size, stat.mtime, stat.ctime]
          unless FILES[path]&.first == version
            text = File.read(path, encoding: 'BOM|UTF-8')
            FILES[path] = [version, block_given? ? yield(text) : text]
          end
          FILES[path].last
        end

        def to_rich
          PuppetShim::Rich.new('value', @handle)
        end
      end
    end
  end
end
