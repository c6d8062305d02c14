# frozen_string_literal: true

require "sqlite3"

module Waxmark
  module Stores
    # Keeps records in SQLite 3.35 or later, in a table that it creates. Threads and processes may share it.
    class SqliteStore
      SCHEMA = <<~SQL
        CREATE TABLE IF NOT EXISTS waxmark_events_v1 (
          event_key TEXT PRIMARY KEY, state TEXT NOT NULL, expires_at BIGINT
        );
        CREATE INDEX IF NOT EXISTS waxmark_events_v1_expiry ON waxmark_events_v1 (expires_at);
      SQL
      CLAIM = <<~SQL
        INSERT INTO waxmark_events_v1 VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE
        SET state = iif(expires_at <= ?4, ?2, state), expires_at = iif(expires_at <= ?4, ?3, expires_at)
        RETURNING state
      SQL
      COMPLETE = "INSERT OR REPLACE INTO waxmark_events_v1 VALUES (?, ?, ?)"
      RELEASE = "DELETE FROM waxmark_events_v1 WHERE event_key = ? AND state = ?"
      SWEEP = <<~SQL
        DELETE FROM waxmark_events_v1
        WHERE rowid IN (SELECT rowid FROM waxmark_events_v1 WHERE expires_at <= ? LIMIT 100)
      SQL
      BUSY_MILLISECONDS = 10_000
      private_constant :SCHEMA, :CLAIM, :COMPLETE, :RELEASE, :SWEEP, :BUSY_MILLISECONDS

      # Takes a SQLite3::Database, or a path, which each process opens for itself and so survives a fork.
      def initialize(database)
        @source = database.is_a?(SQLite3::Database) ? database : File.path(database)
        @lock = Mutex.new
        check_path if @source.is_a?(String)
      end

      def claim(key, token, lease)
        query(SWEEP, after(0))
        Record.claim_result(query(CLAIM, key, Record.claimed_by(token), after(lease), after(0)), token)
      end

      def complete(key, _token, retention) = query(COMPLETE, key, Record::DONE, retention && after(retention))

      def release(key, token) = query(RELEASE, key, Record.claimed_by(token))

      private

      # SQLite takes an empty path for a private database, which no other worker would see.
      def check_path
        raise ConfigError, "the SQLite path is empty: check the variable that holds it" if @source.strip.empty?

        SQLite3::Database.new(@source).close
      rescue SQLite3::CantOpenException
        raise ConfigError, "cannot open #{@source.inspect} as a SQLite store"
      end

      def after(seconds) = Record.milliseconds(Time.now.to_f + seconds)

      # Gives the first value of the result. SQLite commits only once every row has been read.
      def query(sql, *values)
        @lock.synchronize do
          connection.prepare(sql) do |statement|
            statement.bind_params(values)
            statement.to_a.dig(0, 0)
          end
        end
      end

      def connection
        return @connection if @pid == Process.pid

        @connection = @source.is_a?(String) ? SQLite3::Database.new(@source) : @source
        # By default the client fails at once if another process is writing.
        @connection.busy_timeout = BUSY_MILLISECONDS if @connection.get_first_value("PRAGMA busy_timeout").zero?
        @connection.execute_batch(SCHEMA)
        @pid = Process.pid
        @connection
      end
    end
  end
end
