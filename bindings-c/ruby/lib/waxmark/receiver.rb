# frozen_string_literal: true

require "securerandom"

module Waxmark
  # Verifies a delivery, claims its event, calls the handler, then completes or releases the claim.
  class Receiver
    WEEK = 7 * 86_400
    # A century. It keeps every expiry within what a store can hold.
    LONGEST = 36_525 * 86_400
    private_constant :WEEK, :LONGEST

    attr_reader :verifier, :handler, :namespace, :lease, :retention

    # The handler is a callable or a block. A middleware's receiver needs none: the rest of the app is one.
    # A +retention+ of nil is for good. +key+ is a callable that names a Verified's event, or gives nil.
    def initialize(verifier, handler = nil, store:, namespace:, lease: 60, retention: :by_scheme, key: nil, &block)
      retention = (WEEK if verifier.signs_timestamp?) if retention == :by_scheme
      @verifier = verifier
      @handler = responding(:handler, handler || block, :call) if handler || block
      @store = responding(:store, store, :claim, :complete, :release)
      @namespace = checked_namespace(namespace)
      @lease = seconds(:lease, lease)
      @retention = retention && seconds(:retention, retention)
      @key = key && responding(:key, key, :call)
    end

    # A block replaces the handler for this call. A handler's exception comes out once the claim is released.
    def receive(body, headers, **context, &block)
      handler = block || @handler or raise ConfigError, "the receiver has no handler: pass one"
      begin
        verified = verifier.verify(body, headers, **context)
      rescue VerificationError => e
        return reject(e)
      end
      record = [record_key(verified), SecureRandom.hex(16)]
      report(claim(record) || run(handler, verified, record))
    end

    # The reply for a body that is too large to read, or nil if it is not.
    def refuse_size(size)
      verifier.check_body_size(size)
    rescue VerificationError => e
      reject(e)
    end

    # A store's client may show its password.
    def inspect = "#<#{self.class} namespace=#{namespace.inspect}>"

    private

    def responding(name, object, *methods)
      return object if methods.all? { |method| object.respond_to?(method) }

      raise TypeError, "#{name} must respond to #{methods.join(", ")}"
    end

    def checked_namespace(namespace)
      text = Arguments.text(namespace, "namespace").dup.force_encoding(Encoding::UTF_8).freeze
      return text if text.valid_encoding? && !text.strip.empty? && !text.include?("\0")

      raise ConfigError, 'namespace must be UTF-8 text that names this endpoint, such as "orders"'
    end

    def seconds(name, value)
      return value.to_f if value.is_a?(Numeric) && value.positive? && value <= LONGEST

      raise ConfigError, "#{name} must be a positive number of seconds, of at most a century"
    end

    def record_key(verified)
      id = Arguments.text(@key&.call(verified) || "", "key's result")
      "waxmark:v1:#{namespace}:#{id.empty? ? verified.event_key : Waxmark.event_key(id)}"
    end

    def reject(error) = report(Reply.new(:rejected, error.code == :body_too_large ? 413 : 401, error:))

    # Gives nil if the event is this call's to handle.
    def claim(record)
      case @store.claim(*record, lease).to_s
      when "claimed" then nil
      when "done" then Reply.new(:duplicate, 200)
      when "in_progress" then Reply.new(:in_progress, 409, headers: { "Retry-After" => lease.ceil.to_s })
      else raise TypeError, "claim must give :claimed, :in_progress or :done"
      end
    rescue StandardError => e
      Reply.new(:store_unavailable, 503, error: e)
    end

    def run(handler, verified, record)
      answer = releasing_unless_it_returns(record) { handler.call(verified) }
      answer = answer.to_a if defined?(Rack::Response::Helpers) && answer.is_a?(Rack::Response::Helpers)
      status = status_of(answer)
      return Reply.new(:handler_failed, status, answer:, error: release(record)) unless status.between?(200, 299)

      Reply.new(:processed, 200, answer:, error: attempt(:complete_failed) { @store.complete(*record, retention) })
    end

    # Frameworks and Timeout also leave a handler by throw, which no rescue sees.
    def releasing_unless_it_returns(record)
      answer = yield.tap { |given| raise given if given.is_a?(Exception) }
      returned = true
      answer
    rescue StandardError => e
      raise
    ensure
      unless returned
        release(record)
        observe(:handler_failed, e)
      end
    end

    # An answer that is neither an HTTP status nor a response is a success.
    def status_of(answer)
      return answer if answer.is_a?(Integer) && answer.between?(200, 599)

      Reply.rack_response(answer)&.first || 200
    end

    def release(record) = attempt(:release_failed) { @store.release(*record) }

    # By now the handler has decided the reply, so the store's failure is only reported.
    def attempt(failure_code)
      yield
      nil
    rescue StandardError => e
      observe(failure_code, e)
      e
    end

    def report(reply) = reply.tap { observe(reply.outcome, reply.error) }

    def observe(code, error) = verifier.observe(kind: :outcome, code:, namespace:, error:)
  end
end
