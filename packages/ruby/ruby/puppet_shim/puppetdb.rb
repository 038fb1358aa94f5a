# frozen_string_literal: true

require 'json'
require 'uri'

# The puppetdbquery module needs this, which Ruby 3 dropped.
URI.define_singleton_method(:escape) { |*arguments| URI::RFC2396_Parser.new.escape(*arguments) } unless URI.respond_to?(:escape)

module Puppet
  module Util
    # What functions use of PuppetDB's terminus. The server's store answers, and nothing crosses the network.
    module Puppetdb
      extend PuppetShim::NamesMissingParts

      class Config < PuppetShim::StandIn
        def server_urls
          [URI::HTTPS.build(host: Puppet::HTTP::STORE_HOST, port: 8081)]
        end
      end

      class Http < PuppetShim::StandIn
        def self.action(path, _mode = :query)
          yield Puppet::HTTP::Client.new, Puppetdb.config.server_urls.first + path, nil
        end
      end

      # These give what `from` gives.
      ENDPOINT = %r{\A/pdb/query/v4(?:/(nodes|facts|resources|inventory|factsets|fact-contents|fact-paths|edges))?\z}.freeze

      class << self
        def config
          Config.new
        end

        def query_puppetdb(query)
          PuppetShim::Node.ask('query', query.is_a?(String) ? query : JSON.generate(query))
        end

        # The answer to an HTTP request for one of `server_urls`.
        def response_to(url, body)
          endpoint = ENDPOINT.match(url.path) or raise PuppetShim::Unsupported, "PuppetDB's #{url.path} in a compile"
          query = query_in(url, body)
          query = ['from', endpoint[1], *[query.is_a?(String) ? JSON.parse(query) : query].compact] if endpoint[1]
          json = JSON.generate(query_puppetdb(query), max_nesting: false)
          Net::HTTPOK.new('1.1', '200', 'OK').tap { |response| response.define_singleton_method(:body) { json } }
        end

        private

        def query_in(url, body)
          # URI.escape leaves `[` as it is, and with it the `+` and `&` of a pattern.
          return URI::RFC2396_Parser.new.unescape(url.query.delete_prefix('query=')) if url.query&.start_with?('query=[')

          parameters = body ? JSON.parse(body) : URI.decode_www_form(url.query.to_s).to_h
          unknown = (parameters.keys - ['query']).first
          raise PuppetShim::Unsupported, "PuppetDB's parameter #{unknown} in a compile" if unknown

          parameters['query']
        end
      end
    end
  end
end
