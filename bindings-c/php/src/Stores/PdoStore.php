<?php

declare(strict_types=1);

namespace Waxmark\Stores;

use Closure;
use PDO;
use PDOException;
use Waxmark\ConfigException;
use Waxmark\Store;

/** Keeps records in SQLite (3.35 or later) or PostgreSQL, in a table that it creates. */
final class PdoStore implements Store
{
    private const SCHEMA = <<<'SQL'
        CREATE TABLE IF NOT EXISTS waxmark_events_v1
            (event_key TEXT PRIMARY KEY, state TEXT NOT NULL, expires_at BIGINT);
        CREATE INDEX IF NOT EXISTS waxmark_events_v1_expiry ON waxmark_events_v1 (expires_at)
        SQL;
    private const CLAIM = <<<'SQL'
        INSERT INTO waxmark_events_v1 AS old VALUES (?, ?, ?) ON CONFLICT (event_key) DO UPDATE SET
            state = CASE WHEN old.expires_at <= ? THEN excluded.state ELSE old.state END,
            expires_at = CASE WHEN old.expires_at <= ? THEN excluded.expires_at ELSE old.expires_at END
        RETURNING state
        SQL;
    private const COMPLETE = <<<'SQL'
        INSERT INTO waxmark_events_v1 VALUES (?, ?, ?)
        ON CONFLICT (event_key) DO UPDATE SET state = excluded.state, expires_at = excluded.expires_at
        SQL;
    private const RELEASE = 'DELETE FROM waxmark_events_v1 WHERE event_key = ? AND state = ?';
    private const SWEEP = <<<'SQL'
        DELETE FROM waxmark_events_v1 WHERE event_key IN
            (SELECT event_key FROM waxmark_events_v1 WHERE expires_at <= ? LIMIT 100 %s)
        SQL;
    /** For each driver, what keeps a sweep off the rows that another worker is changing. */
    private const SWEEP_LOCKS = ['sqlite' => '', 'pgsql' => 'FOR UPDATE SKIP LOCKED'];

    /** @param PDO|Closure(): PDO $pdo a closure connects at the first authentic delivery */
    public function __construct(private PDO|Closure $pdo)
    {
        if ($pdo instanceof PDO) {
            self::check($pdo);
        }
    }

    public function claim(string $key, string $token, float $lease): string
    {
        // PHP remembers nothing between requests, so each claim sweeps a batch.
        $lock = self::SWEEP_LOCKS[$this->connection()->getAttribute(PDO::ATTR_DRIVER_NAME)];
        $this->query(sprintf(self::SWEEP, $lock), self::after(0));

        $now = self::after(0);
        $record = $this->query(self::CLAIM, $key, Record::claimedBy($token), self::after($lease), $now, $now);
        return Record::claimResult($record, $token);
    }

    public function complete(string $key, string $token, ?float $retention): void
    {
        $this->query(self::COMPLETE, $key, Record::DONE, $retention === null ? null : self::after($retention));
    }

    public function release(string $key, string $token): void
    {
        $this->query(self::RELEASE, $key, Record::claimedBy($token));
    }

    private static function after(float $seconds): int
    {
        return Record::milliseconds(microtime(true) + $seconds);
    }

    private static function check(PDO $pdo): PDO
    {
        if (!isset(self::SWEEP_LOCKS[$pdo->getAttribute(PDO::ATTR_DRIVER_NAME)])) {
            throw new ConfigException('PdoStore needs an SQLite or PostgreSQL connection');
        }
        if ($pdo->getAttribute(PDO::ATTR_ERRMODE) !== PDO::ERRMODE_EXCEPTION) {
            throw new ConfigException('PdoStore must see errors: set PDO::ATTR_ERRMODE to PDO::ERRMODE_EXCEPTION');
        }
        return $pdo;
    }

    private function connection(): PDO
    {
        return $this->pdo instanceof PDO ? $this->pdo : $this->pdo = self::check(($this->pdo)());
    }

    /** Creating the table only when it is missed spares every other request the locks that takes. */
    private function query(string $sql, string|int|null ...$values): string
    {
        try {
            return $this->execute($sql, $values);
        } catch (PDOException $error) {
            if ($error->getCode() !== '42P01' && !str_contains($error->getMessage(), 'no such table')) {
                throw $error;
            }
        }
        try {
            $this->connection()->exec(self::SCHEMA);
        } catch (PDOException $error) {
            // In PostgreSQL, these say that another worker has just created it.
            if (!in_array($error->getCode(), ['23505', '42P07', '42710'], true)) {
                throw $error;
            }
        }
        return $this->execute($sql, $values);
    }

    /** @param list<string|int|null> $values */
    private function execute(string $sql, array $values): string
    {
        $statement = $this->connection()->prepare($sql);
        $statement->execute($values);
        if ($statement->columnCount() === 0) {
            return '';
        }
        $first = (string) $statement->fetchColumn();
        // SQLite commits only when it is asked for the row after the last.
        $statement->fetchColumn();
        return $first;
    }
}
