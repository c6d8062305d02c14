import { hasMethods } from "../clients.js";

export type Dialect = "postgres" | "mysql" | "sqlite";
export type SqlValue = string | number | null;

export interface SqlResult {
  /** Each row is an array, or an object whose members are in the columns' order. */
  rows?: readonly unknown[] | undefined;
  changed?: number | bigint | null | undefined;
}

/** What a `SqlStore` needs of an ORM. `Transaction` is what its handlers get as `event.transaction`. */
export interface SqlDriver<Transaction> {
  dialect: Dialect;
  /** Commits when the work resolves, and rolls back if it rejects. The signal fires when the store stops waiting. */
  transaction<T>(work: (transaction: Transaction) => Promise<T>, signal: AbortSignal): Promise<T>;
  /** The SQL has the dialect's own placeholders, `$1` or `?`. `reads` says whether rows are wanted, or a count. */
  execute(transaction: Transaction, sql: string, values: SqlValue[], reads: boolean): PromiseLike<SqlResult>;
}

/** What a built-in driver may have besides. */
export interface Driver<Transaction = unknown> extends Omit<SqlDriver<Transaction>, "transaction"> {
  transaction?: SqlDriver<Transaction>["transaction"];
  /** Runs work of single statements with no transaction, where the server has no wait to limit. */
  direct?: SqlDriver<Transaction>["transaction"];
  /** Why a client with no `transaction` has none, and the fix. */
  refusal?: string;
  /** The pool, which may be several stores', and its size. */
  pool?: { owner: object; size: number };
  /** True where a handler has no way to commit. */
  cannotCommit?: boolean;
  /** Runs the work in a savepoint of the ORM's own, where the guard cannot be sent as SQL. */
  savepoint?(transaction: Transaction, work: (inner: Transaction) => Promise<void>): Promise<void>;
  isInTransaction?(): boolean;
}

export function isDriver(client: unknown): client is Driver {
  return typeof Object(client).dialect === "string" && hasMethods(client, "transaction", "execute");
}

export function lonelyConnection(pool: string): string {
  return `another route's writes on this connection would join a handler's transaction: pass ${pool}, or a function that gives a connection of the store's own`;
}

/** Runs the work between a begin and a commit. */
export async function between<T>(
  run: (sql: string) => unknown,
  begin: string,
  work: () => Promise<T>,
  onBroken: () => void,
): Promise<T> {
  try {
    await run(begin);
    const result = await work();
    await run("COMMIT");
    return result;
  } catch (error) {
    try {
      await run("ROLLBACK");
    } catch {
      onBroken();
    }
    throw error;
  }
}

/** Lends a pool's connection. One that the store has stopped waiting for is closed, so that the pool opens another. */
export async function borrowing<T>(
  signal: AbortSignal,
  giveBack: (isBroken: boolean) => void,
  work: (onBroken: () => void) => Promise<T>,
): Promise<T> {
  let isReturned = false;
  const end = (isBroken: boolean) => {
    if (!isReturned) giveBack(isBroken);
    isReturned = true;
  };
  const onBroken = () => end(true);
  signal.addEventListener("abort", onBroken);
  try {
    signal.throwIfAborted();
    return await work(onBroken);
  } finally {
    signal.removeEventListener("abort", onBroken);
    end(false);
  }
}
