// One way to run a statement, over the clients of PostgreSQL, SQLite and D1.

type Value = string | number | null;

interface Postgres {
  query(sql: string, values: Value[]): Promise<{ rows: unknown[] }>;
}

interface Sqlite {
  prepare(sql: string): { all(...values: Value[]): unknown[]; run(...values: Value[]): unknown };
}

interface D1 {
  batch: unknown;
  prepare(sql: string): { bind(...values: Value[]): { all(): Promise<{ results: unknown[] }> } };
}

/** A `pg` pool or client, a `better-sqlite3`, `node:sqlite` or `bun:sqlite` database, or a D1 binding. */
export type SqlClient = Postgres | Sqlite | D1;

export interface Driver {
  /** The database's own time in Unix milliseconds, so that workers need not agree on it. */
  now: string;
  /** Keeps two sweeps from waiting on each other's rows. */
  skipLocked: string;
  /** Runs SQL with a `?` for each value, and gives the rows of its RETURNING clause. */
  run(sql: string, values: Value[]): Promise<unknown[]>;
}

const SQLITE = { now: "CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)", skipLocked: "" };

export function driverFor(client: SqlClient): Driver {
  const shape = Object(client) as object;
  if ("prepare" in shape) return "batch" in shape ? d1(client as D1) : sqlite(client as Sqlite);
  if ("query" in shape) return postgres(client as Postgres);
  throw new TypeError("SqlStore takes a pg pool, an open SQLite database or a D1 binding");
}

export function isMissingTable(error: unknown): boolean {
  const { code, message } = Object(error) as { code?: unknown; message?: unknown };
  return code === "42P01" || String(message).includes("no such table");
}

/** PostgreSQL's IF NOT EXISTS fails with one of these when another worker is creating the same thing. */
export function isLostRace(error: unknown): boolean {
  return ["23505", "42P07", "42710"].includes(Object(error).code);
}

function postgres(client: Postgres): Driver {
  return {
    now: "CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT)",
    skipLocked: "FOR UPDATE SKIP LOCKED",
    async run(sql, values) {
      let position = 0;
      const numbered = sql.replaceAll("?", () => `$${++position}`);
      return (await client.query(numbered, values)).rows;
    },
  };
}

function sqlite(client: Sqlite): Driver {
  // By default node:sqlite and bun:sqlite fail at once if another process is writing.
  const [setting] = client.prepare("PRAGMA busy_timeout").all();
  if (!Number(Object(setting).timeout)) client.prepare("PRAGMA busy_timeout = 5000").all();
  return {
    ...SQLITE,
    async run(sql, values) {
      const statement = client.prepare(sql);
      if (sql.includes("RETURNING")) return statement.all(...values);
      await statement.run(...values);
      return [];
    },
  };
}

function d1(client: D1): Driver {
  return {
    ...SQLITE,
    async run(sql, values) {
      const statement = client.prepare(sql).bind(...values);
      return (await statement.all()).results;
    },
  };
}
