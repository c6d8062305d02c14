# frozen_string_literal: true

module Waxmark
  module Stores
    # Keeps records in Redis, through a Redis client or a ConnectionPool of them.
    class RedisStore
      CLAIM = "redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2]) return redis.call('GET', KEYS[1])"
      RELEASE = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end"
      private_constant :CLAIM, :RELEASE

      def initialize(redis)
        # Every object has a `with` under Rails. The value is not shown, since a URL holds a password.
        unless redis.respond_to?(:evalsha) || redis.respond_to?(:checkout)
          raise TypeError, "pass a client, such as Redis.new(url: ...), or a ConnectionPool, not #{redis.class}"
        end

        @redis = redis
      end

      def claim(key, token, lease)
        argv = [Record.claimed_by(token), Record.milliseconds(lease)]
        Record.claim_result(@redis.with { |client| client.eval(CLAIM, keys: [key], argv:) }, token)
      end

      def complete(key, _token, retention)
        @redis.with { |client| client.set(key, Record::DONE, px: retention && Record.milliseconds(retention)) }
      end

      def release(key, token)
        @redis.with { |client| client.eval(RELEASE, keys: [key], argv: [Record.claimed_by(token)]) }
      end
    end
  end
end
