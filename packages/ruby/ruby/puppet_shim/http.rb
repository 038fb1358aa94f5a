# frozen_string_literal: true

require 'net/http'

module Puppet
  # The client with which functions reach a secret store or an inventory.
  module HTTP
    extend PuppetShim::NamesMissingParts

    # Stands for the server's own store. No real host can have this name.
    STORE_HOST = 'puppetdb.invalid'

    class HTTPError < Puppet::Error; end
    class ConnectionError < HTTPError; end
    class ProtocolError < HTTPError; end
    class RouteError < HTTPError; end
    class TooManyRedirects < HTTPError; end

    class Response < PuppetShim::StandIn
      attr_reader :url, :nethttp

      def initialize(nethttp, url)
        @nethttp = nethttp
        @url = url
      end

      def code
        nethttp.code.to_i
      end

      def success?
        nethttp.is_a?(Net::HTTPSuccess)
      end

      def read_body
        yield body
      end

      { body: :body, reason: :message, '[]': :[], each_header: :each_header }.each do |name, method|
        define_method(name) { |*arguments, &block| nethttp.public_send(method, *arguments, &block) }
      end
    end

    # A server must have a certificate from the site's authority, or from the system's under `include_system_store`.
    # This machine's own certificate is offered to it.
    class Client < PuppetShim::StandIn
      OPTIONS = %i[basic_auth include_system_store metric_id redirect_limit ssl_context].freeze
      REDIRECTS = [301, 302, 307].freeze
      CREDENTIALS = /\A(?:authorization|cookie|x-vault-token)\z/i.freeze

      %w[get head delete].each do |verb|
        define_method(verb) { |url, **details, &block| perform(verb, url, nil, **details, &block) }
      end

      %w[post put].each do |verb|
        define_method(verb) do |url, body, **details, &block|
          raise ArgumentError, "'#{verb}' requires a string 'body' argument" unless body.is_a?(String)

          perform(verb, url, body, **details, &block)
        end
      end

      private

      def perform(verb, url, body, headers: {}, params: {}, options: {})
        unknown = (options.keys - OPTIONS).first
        raise PuppetShim::Unsupported, "The option #{unknown.inspect} of Puppet::HTTP::Client" if unknown

        url = url.dup.tap { |copy| copy.query = URI.encode_www_form(params).gsub('+', '%20') } unless params.empty?
        (options.fetch(:redirect_limit, 10) + 1).times do
          response = exchange(verb, url, body, headers, options)
          return response.tap { yield response if block_given? } unless REDIRECTS.include?(response.code)

          target = url + (response['Location'] or raise ProtocolError, 'Location response header is missing')
          unless origin(target) == origin(url)
            headers = headers.reject { |name, _value| CREDENTIALS.match?(name) }
            options = options.merge(basic_auth: nil)
          end
          url = target
        end
        raise TooManyRedirects, "Too many HTTP redirections for #{origin(url)}"
      end

      def origin(url)
        "#{url.scheme}://#{url.host}:#{url.port}"
      end

      def exchange(verb, url, body, headers, options)
        return Response.new(Util::Puppetdb.response_to(url, body), url) if url.host == STORE_HOST

        request = Net::HTTP.const_get(verb.capitalize).new(url, headers)
        request.basic_auth(*options[:basic_auth].values_at(:user, :password)) if options[:basic_auth]
        tls = url.scheme == 'https' ? tls_settings(options[:include_system_store]) : {}
        Response.new(Net::HTTP.start(url.hostname, url.port, tls) { |http| http.request(request, body) }, url)
      rescue SystemCallError, IOError, SocketError, Timeout::Error, OpenSSL::SSL::SSLError => e
        raise ConnectionError, "Request to #{origin(url)}#{url.path} failed: #{e.message}"
      end

      def tls_settings(with_system_store)
        authority, crl, certificate, key = %i[localcacert hostcrl hostcert hostprivkey].map do |setting|
          Puppet[setting] if File.exist?(Puppet[setting])
        end
        store = OpenSSL::X509::Store.new
        store.add_file(authority) if authority
        if with_system_store
          store.set_default_paths
        elsif crl && Puppet[:certificate_revocation].to_s != 'false'
          store.add_file(crl).flags = OpenSSL::X509::V_FLAG_CRL_CHECK
        end
        own = certificate && key && { cert: OpenSSL::X509::Certificate.new(File.read(certificate)), key: OpenSSL::PKey.read(File.read(key)) }
        { use_ssl: true, verify_mode: OpenSSL::SSL::VERIFY_PEER, cert_store: store, **(own || {}) }
      end
    end
  end

  module Network
    extend PuppetShim::NamesMissingParts

    # The older way to the same client. Its answers are Ruby's own.
    module HttpPool
      extend PuppetShim::NamesMissingParts

      class Connection < PuppetShim::StandIn
        def initialize(base)
          @base = base
        end

        %w[get head delete post put].each do |verb|
          define_method(verb) do |path, *rest|
            body = rest.shift(%w[post put].include?(verb) ? 1 : 0)
            HTTP::Client.new.public_send(verb, @base + path, *body, headers: rest[0] || {}, options: rest[1] || {}).nethttp
          end
        end
      end

      def self.connection(host, port, use_ssl: true, ssl_context: nil)
        Connection.new((use_ssl ? URI::HTTPS : URI::HTTP).build(host: host, port: Integer(port)))
      end

      def self.http_instance(host, port, use_ssl = true, verify_peer = true)
        raise PuppetShim::Unsupported, 'HttpPool.http_instance without verification' if use_ssl && !verify_peer

        connection(host, port, use_ssl: use_ssl)
      end
    end
  end
end
