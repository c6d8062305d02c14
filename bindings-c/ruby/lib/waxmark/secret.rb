# frozen_string_literal: true

module Waxmark
  # A secret with an id or an expiry.
  class Secret
    attr_reader :id, :expires_at

    def initialize(value, id: nil, expires_at: nil)
      text = Arguments.secret_value(value).dup.freeze
      # In a closure, the value is out of the reach of inspect, Marshal, YAML and to_json.
      @value = -> { text }
      @id = id && Arguments.text(id).dup.freeze
      @expires_at = expires_at && Arguments.time(expires_at)
    end

    def inspect = "#<#{self.class} id=#{id.inspect} expires_at=#{expires_at.inspect}>"

    private

    def to_native = [@value.call, id, expires_at]
  end
end
