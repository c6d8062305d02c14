import { type Driver, driverFor, isLostRace, isMissingTable, type SqlClient } from "./sql-drivers.js";
import { type Claim, claimedBy, claimFrom, DONE, milliseconds, type Store } from "./store.js";

const TABLE = "waxmark_events_v1";
const SCHEMA = [
  `CREATE TABLE IF NOT EXISTS ${TABLE} (event_key TEXT PRIMARY KEY, state TEXT NOT NULL, expires_at BIGINT)`,
  `CREATE INDEX IF NOT EXISTS ${TABLE}_expiry ON ${TABLE} (expires_at)`,
];
/** A sweep may delete ten rows for each one that was added since the last, so it always catches up. */
const CLAIMS_PER_SWEEP = 100;
const ROWS_PER_SWEEP = 1000;

/** Keeps records in PostgreSQL, SQLite or Cloudflare D1. It creates its table if that is missing. */
export class SqlStore implements Store {
  readonly #driver: Driver;
  #claims = 0;

  constructor(client: SqlClient) {
    this.#driver = driverFor(client);
  }

  async claim(key: string, token: string, lease: number): Promise<Claim> {
    // The first claim sweeps too, since serverless code builds a store for each request.
    if (this.#claims++ % CLAIMS_PER_SWEEP === 0) await this.#sweep();
    const ifLapsed = (column: string) =>
      `CASE WHEN ${TABLE}.expires_at <= ${this.#driver.now} THEN excluded.${column} ELSE ${TABLE}.${column} END`;
    const update = `state = ${ifLapsed("state")}, expires_at = ${ifLapsed("expires_at")} RETURNING state`;
    const [row] = await this.#upsert(update, key, claimedBy(token), lease);
    return claimFrom((row as { state: string }).state, token);
  }

  async complete(key: string, _token: string, retention: number | null): Promise<void> {
    await this.#upsert("state = excluded.state, expires_at = excluded.expires_at", key, DONE, retention);
  }

  async release(key: string, token: string): Promise<void> {
    await this.#run(`DELETE FROM ${TABLE} WHERE event_key = ? AND state = ?`, [key, claimedBy(token)]);
  }

  #upsert(update: string, key: string, state: string, seconds: number | null): Promise<unknown[]> {
    return this.#run(
      `INSERT INTO ${TABLE} (event_key, state, expires_at) VALUES (?, ?, ${this.#driver.now} + CAST(? AS BIGINT))
       ON CONFLICT (event_key) DO UPDATE SET ${update}`,
      [key, state, seconds === null ? null : milliseconds(seconds)],
    );
  }

  async #sweep(): Promise<void> {
    const { now, skipLocked } = this.#driver;
    const expired = `SELECT event_key FROM ${TABLE} WHERE expires_at <= ${now} LIMIT ${ROWS_PER_SWEEP}`;
    await this.#run(`DELETE FROM ${TABLE} WHERE event_key IN (${expired} ${skipLocked})`, []);
  }

  /** Creating the table only on demand suits a role that may not create one, and saves D1 two round trips. */
  async #run(sql: string, values: (string | number | null)[]): Promise<unknown[]> {
    try {
      return await this.#driver.run(sql, values);
    } catch (error) {
      if (!isMissingTable(error)) throw error;
    }
    for (const statement of SCHEMA) {
      await this.#driver.run(statement, []).catch((error) => {
        if (!isLostRace(error)) throw error;
      });
    }
    return this.#driver.run(sql, values);
  }
}
