# frozen_string_literal: true

require "rack"
require "stringio"

module Waxmark
  # A Rack application that receives webhooks. Run it, or route to it in Rails.
  class RackApp
    CHUNK_SIZE = 65_536
    CONSUMED = "the request body was read before Waxmark saw it, and cannot be rewound: put Waxmark ahead of the " \
               "middleware that reads it, or put Rack::RewindableInput::Middleware ahead of both"

    # Grants every claim, for a bare verifier, whose user de-duplicates elsewhere.
    module NoStore
      def self.claim(*) = :claimed
      def self.complete(*) = nil
      def self.release(*) = nil
    end
    private_constant :CHUNK_SIZE, :CONSUMED, :NoStore

    # Takes a Receiver or a bare Verifier. The handler, or block, is by default the receiver's.
    # +url+ is the public URL, for a scheme that signs it, and by default the one that Rack sees.
    def initialize(receiver, handler = nil, url: nil, &block)
      @receiver = receiver.is_a?(Verifier) ? Receiver.new(receiver, store: NoStore, namespace: "-") : receiver
      @handler = handler || block || @receiver.handler
      @url = url
    end

    def call(env)
      request = Rack::Request.new(env)
      reply = @receiver.refuse_size(request.content_length.to_i) ||
              @receiver.receive(read_body(request), env, **context(request)) { |verified| handle(verified, env) }
      reply.to_rack
    end

    private

    def handle(verified, _env)
      raise ConfigError, "there is no handler: pass one, or a block" unless @handler

      @handler.call(verified)
    end

    def context(request)
      url = @url || (ascii(request.url) if @receiver.verifier.signs_url?)
      # Rack::MethodOverride may have replaced the method that was signed.
      { url:, method: ascii(request.get_header("rack.methodoverride.original_method") || request.request_method) }
    end

    # Bytes that are not UTF-8 are the request's fault, and must not raise a set-up error.
    def ascii(text) = text.b.gsub(/[^[:ascii:]]/n) { |byte| format("%%%02X", byte.ord) }

    # The body stays readable for whatever comes next.
    def read_body(request)
      input = request.body || StringIO.new
      rewound = rewind(input)
      body = read_past_limit(input)
      raise ConfigError, CONSUMED if body.bytesize < request.content_length.to_i && (body.empty? || !rewound)

      request.set_header("rack.input", StringIO.new(body.dup))
      body
    end

    def rewind(input)
      input.respond_to?(:rewind) && input.rewind
    rescue Errno::ESPIPE
      false
    end

    # One byte past the limit is enough for the verifier to refuse the body.
    def read_past_limit(input)
      body = String.new
      while (left = @receiver.verifier.max_body_size + 1 - body.bytesize).positive?
        chunk = input.read([left, CHUNK_SIZE].min) or break
        body << chunk.b
      end
      body
    end
  end
end
