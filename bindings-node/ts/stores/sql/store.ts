import { checkOptions, optionalFlag } from "../../arguments.js";
import { fill, type Input } from "../../core.js";
import { ERRORS, LIMITS, SQL } from "../../definition.js";
import { ConfigError, TableMissingError, TransactionLostError } from "../../errors.js";
import {
  boundValue,
  claimFrom,
  first,
  type Job,
  type Result,
  type Scope,
  type Statement,
  StatementStore,
} from "../store.js";
import { driverFor, type SqlClient, type TransactionOf } from "./clients.js";
import type { Dialect, Driver } from "./driver.js";
import { Handle } from "./handle.js";
import { Permits } from "./permits.js";

export interface TableOptions {
  /** With false, a missing table is an error that gives its SQL. */
  createTables?: boolean | undefined;
}

export interface SqlStoreOptions<Transactional extends boolean = boolean> extends TableOptions {
  /** Commits the record and the handler's work together. The handler writes through `event.transaction`. */
  transactional?: Transactional | undefined;
}

/** Runs a statement by its name, on one connection. */
type Run = (name: Statement, values?: Input) => Promise<Result>;
type Work<T> = (run: Run, transaction: unknown) => Promise<T>;

const READS = /^(readState|probe|inbox(Read|Find|Page|Namespaces))/;
const TABLES = { records: "waxmark_events_v1", inbox: "waxmark_inbox_v1" } as const;

/** The one SQL protocol: begin, claim, the handler, confirm, commit. */
export class SqlStore<
  Client extends SqlClient = SqlClient,
  Transactional extends boolean = false,
> extends StatementStore<Transactional extends true ? TransactionOf<Client> : null> {
  readonly transactional: boolean;
  readonly dialect: Dialect;
  readonly #driver: Driver;
  readonly #createsTables: boolean;

  constructor(client: Client, options: SqlStoreOptions<Transactional> = {}) {
    super();
    checkOptions(options, ["transactional", "createTables"]);
    this.transactional = optionalFlag(options.transactional, "transactional");
    this.#createsTables = optionalFlag(options.createTables ?? true, "createTables");
    this.#driver = driverFor(client, this.transactional);
    this.dialect = this.#driver.dialect;
    if (!Object.hasOwn(SQL, this.dialect))
      throw new ConfigError('dialect must be "postgres", "mysql" or "sqlite"');
    if (this.transactional && !this.#driver.transaction) throw new ConfigError(this.#driver.refusal);
  }

  /** @internal */
  refuseOpenTransaction(): void {
    if (this.#driver.isInTransaction?.()) throw new ConfigError(ERRORS.openTransaction);
  }

  /** @internal */
  sweep(scope: Scope): Promise<Result> {
    return this.run("sweep", {}, scope);
  }

  /** @internal */
  async once(job: Job, scope: Scope): Promise<"processed" | "duplicate" | "in_progress"> {
    let started = false;
    const attempt: Work<"processed" | "duplicate" | "in_progress"> = async (run, transaction) => {
      const state = claimFrom(first(await this.#claim(run, job.record)), job.record.claim);
      if (state !== "claimed") return state === "done" ? "duplicate" : state;
      if (job.afterEntry) await run("probeInbox");
      started = true;
      if (job.work) await this.#runHandler(job, run, transaction);
      if (job.afterEntry) await run("inboxAddAfter", job.afterEntry);
      if ((await run(job.record.is_recorded ? "confirm" : "release", job.record)) === 1) return "processed";
      throw new TransactionLostError(ERRORS.transactionLost);
    };
    const { owner = this.#driver, size = Infinity } = this.#driver.pool ?? {};
    // A handler, or another route, may need a connection while every attempt holds one.
    const permits = Permits.of(owner, Math.max(size - 1, 1));
    try {
      const rules = { needsInbox: Boolean(job.afterEntry), isAtomic: true, isFinal: () => started };
      return await permits.hold(scope.signal, () => this.#retrying(attempt, scope, rules));
    } catch (error) {
      if (started && this.dialect !== "postgres") await this.#releaseCommittedClaim(job, scope);
      throw error;
    }
  }

  protected run(name: Statement, values: Input, scope: Scope): Promise<Result> {
    const work: Work<Result> = (run) => (name === "claim" ? this.#claim(run, values) : run(name, values));
    return this.#retrying(work, scope, { needsInbox: name.startsWith("inbox") });
  }

  async #claim(run: Run, values: Input): Promise<Result> {
    const isWon = (await run("claim", values)) === 1 && SQL[this.dialect].claimCountIsExact;
    return isWon ? [[values.claim]] : run("readState", values);
  }

  async #runHandler(job: Job, run: Run, transaction: unknown): Promise<void> {
    await run("beforeHandler");
    let hasReturned = false;
    try {
      await this.#guarded(run, transaction, async (lent) => {
        await new Handle(lent).lendTo(job.work as NonNullable<Job["work"]>);
        hasReturned = true;
      });
    } catch (cause) {
      if (!hasReturned) throw cause;
      // PostgreSQL's guard refuses a commit. Elsewhere, the claim is still there only if the handler committed.
      if (this.dialect === "postgres" || !(await holdsClaim(job, run).catch(() => false))) {
        throw new TransactionLostError(ERRORS.transactionLost, { cause });
      }
      job.report("earlyCommit");
    }
  }

  /** Fails after the work, if the work ended the transaction. */
  async #guarded(run: Run, transaction: unknown, work: (lent: unknown) => Promise<void>): Promise<void> {
    if (this.#driver.cannotCommit) return work(transaction);
    if (this.#driver.savepoint) return this.#driver.savepoint(transaction, work);
    await run("guard");
    await work(transaction);
    await run("unguard");
  }

  /** A handler that committed and then failed has left its claim behind. If this fails, it lapses with its lease. */
  async #releaseCommittedClaim(job: Job, scope: Scope): Promise<void> {
    const release: Work<void> = async (run) => {
      if (!(await holdsClaim(job, run))) return;
      job.report("earlyCommit");
      await run("release", job.record);
    };
    await this.#retrying(release, scope, {}).catch(() => {});
  }

  /** Trying again covers a stale connection, a deadlock and a missing table. */
  async #retrying<T>(
    work: Work<T>,
    scope: Scope,
    { needsInbox = false, isAtomic = false, isFinal = (): boolean => false },
  ): Promise<T> {
    const start = performance.now();
    const left = () => scope.timeout - (performance.now() - start);
    const attempt = <Answer>(each: Work<Answer>, atomic = false) =>
      this.#limited(each, left, scope.signal, atomic);
    for (let count = 1; ; count++) {
      try {
        return await attempt(work, isAtomic);
      } catch (error) {
        const isLate = left() < scope.timeout * (1 - LIMITS.retryShare);
        if (error instanceof ConfigError || isFinal() || isLate || count === LIMITS.storeAttempts)
          throw error;
      }
      for (const table of needsInbox ? (["records", "inbox"] as const) : (["records"] as const)) {
        await this.#ensureTable(table, attempt, scope);
      }
    }
  }

  /** Runs the work in a transaction whose waits end in time. */
  #limited<T>(work: Work<T>, left: () => number, signal: AbortSignal, isAtomic: boolean): Promise<T> {
    const driver = this.#driver;
    if (driver.direct && !isAtomic)
      return driver.direct((connection) => work(this.#runOn(connection), connection), signal);
    return (driver.transaction as NonNullable<Driver["transaction"]>)(async (transaction) => {
      signal.throwIfAborted();
      const run = this.#runOn(transaction);
      await run("limitWaits", { wait: Math.max(Math.floor(left() * LIMITS.lockWaitShare), 1) });
      if (this.dialect !== "mysql") return work(run, transaction);
      // MySQL's settings outlast a transaction, and an ORM lends its connection only inside one. So it ends here.
      const end = async (sql: string) => {
        await driver.execute(transaction, sql, [], false);
        await run("restoreSession");
      };
      try {
        const result = await work(run, transaction);
        await end("COMMIT");
        return result;
      } catch (error) {
        await end("ROLLBACK").catch(() => {});
        throw error;
      }
    }, signal);
  }

  #runOn(transaction: unknown): Run {
    return async (name, values = {}) => {
      const statement: { text: string; values: readonly string[] } = SQL[this.dialect].statements[name];
      if (statement.text === "") return 0;
      const bound = statement.values.map((each) => boundValue(values, each));
      const sql = this.dialect === "postgres" ? numbered(statement.text) : statement.text;
      const { rows = [], changed } = await this.#driver.execute(transaction, sql, bound, READS.test(name));
      return READS.test(name) ? rows.map((row) => Object.values(row as object)) : Number(changed ?? 0);
    };
  }

  async #ensureTable(
    table: keyof typeof TABLES,
    attempt: (work: Work<unknown>) => Promise<unknown>,
    scope: Scope,
  ): Promise<void> {
    const execute = (transaction: unknown, sql: string, reads = false) =>
      this.#driver.execute(transaction, sql, [], reads);
    const isMissing = async () => {
      // A failure that comes before the probe is the connection's, and says nothing about the table.
      let isReached = false;
      const probe: Work<unknown> = async (run, transaction) => {
        isReached = Boolean(await execute(transaction, "SELECT 1", true));
        return run(table === "inbox" ? "probeInbox" : "probeRecords");
      };
      return attempt(probe).then(
        () => false,
        () => isReached,
      );
    };
    if (!(await isMissing())) return;
    const statements = SQL[this.dialect].create[table];
    const message = fill(ERRORS.cannotCreate, { sql: statements.join("; ") });
    if (!this.#createsTables) throw new TableMissingError(message);
    try {
      await attempt(async (_, transaction) => {
        for (const sql of statements) await execute(transaction, sql);
      });
      scope.onCreated(TABLES[table]);
    } catch (cause) {
      // Another worker may have created it meanwhile.
      if (await isMissing()) throw new TableMissingError(message, { cause });
    }
  }
}

async function holdsClaim(job: Job, run: Run): Promise<boolean> {
  return first(await run("readState", job.record)) === job.record.claim;
}

function numbered(sql: string): string {
  let position = 0;
  return sql.replaceAll("?", () => `$${++position}`);
}
