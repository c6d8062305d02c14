# frozen_string_literal: true

module Waxmark
  # An authentic delivery. The extension defines its other members.
  class Verified
    alias timestamp_signed? timestamp_signed

    # Parses the body, as UTF-8 whatever its label. The options are those of JSON.parse.
    def json(**options)
      require "json"
      JSON.parse(body.dup.force_encoding(Encoding::UTF_8), **options)
    end

    def inspect = "#<#{self.class} secret_id=#{secret_id.inspect} timestamp=#{timestamp.inspect}>"
  end
end
