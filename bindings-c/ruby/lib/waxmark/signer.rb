# frozen_string_literal: true

module Waxmark
  # Makes the headers that authenticate a delivery.
  class Signer
    def initialize(scheme, secrets, header: nil)
      @native = Native::Signer.create(Arguments.scheme(scheme), Arguments.secrets(secrets),
                                      header && Arguments.text(header))
    end

    def scheme = @native.scheme

    # Gives the headers to send, by name. +headers+ holds a custom scheme's other signed headers.
    def sign(body, now: nil, id: nil, url: nil, method: nil, headers: {})
      texts = [url, method, id].map { |text| text && Arguments.text(text) }
      @native.sign(body, Arguments.headers(headers), now && Arguments.time(now), *texts)
    end

    # Replaces every secret at once, while other threads sign. After a ConfigError the old ones stay.
    def replace_secrets(secrets) = @native.replace_secrets(Arguments.secrets(secrets))

    def inspect = "#<#{self.class} scheme=#{scheme.inspect}>"
  end
end
