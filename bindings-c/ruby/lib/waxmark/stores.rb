# frozen_string_literal: true

module Waxmark
  # A store has claim, complete and release. sig/receiving.rbs gives the contract.
  module Stores
    autoload :RedisStore, "waxmark/stores/redis_store"
    autoload :SqliteStore, "waxmark/stores/sqlite_store"

    # The values that every store holds, in every language.
    module Record
      DONE = "done"

      module_function

      def claimed_by(token) = "claimed:#{token}"

      # What a claim came to, given the record as it then stands.
      def claim_result(record, token) = { claimed_by(token) => :claimed, DONE => :done }.fetch(record, :in_progress)

      def milliseconds(seconds) = (seconds * 1000).ceil
    end
    private_constant :Record
  end
end
