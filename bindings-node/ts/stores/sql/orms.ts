// Stores whose transaction belongs to an ORM or a platform.

import { checkOptions } from "../../arguments.js";
import { ConfigError } from "../../errors.js";
import { hasMethods } from "../clients.js";
import { driverFor } from "./clients.js";
import type { Driver, SqlDriver, SqlValue } from "./driver.js";
import { mysqlResult } from "./mysql.js";
import { pgResult } from "./postgres.js";
import { SqlStore, type TableOptions } from "./store.js";

export interface PrismaClientLike {
  $transaction: unknown;
  $queryRawUnsafe(sql: string, ...values: SqlValue[]): PromiseLike<unknown>;
  $executeRawUnsafe(sql: string, ...values: SqlValue[]): PromiseLike<number>;
}

export interface PrismaStoreOptions extends TableOptions {
  /** The default is "postgres". Prisma does not say which it uses. */
  dialect?: "postgres" | "mysql" | undefined;
  /** The size of the adapter's pool, if it is not 10. The store leaves one connection to spare. */
  poolSize?: number | undefined;
}

type PrismaTransaction<Client> = Omit<Client, "$connect" | "$disconnect" | "$on" | "$extends">;

/** Prisma would end a handler's transaction after 5 seconds. The receiver has its own timeout for the rest. */
const PRISMA_LIMITS = { maxWait: 60_000, timeout: 86_400_000 };

/** Prisma prepares all raw SQL, and MySQL cannot prepare a savepoint. */
function nestedInPrisma(
  transaction: PrismaClientLike,
  work: (inner: PrismaClientLike) => Promise<void>,
): Promise<void> {
  if (!hasMethods(transaction, "$transaction"))
    throw new ConfigError("on MySQL and MariaDB, PrismaStore needs Prisma 7.5 or later");
  return Object(transaction).$transaction(work);
}

/** A handler's `event.transaction` is Prisma's own `tx`. */
export class PrismaStore<Client extends PrismaClientLike> extends SqlStore<
  SqlDriver<PrismaTransaction<Client>>,
  true
> {
  constructor(prisma: Client, options: PrismaStoreOptions = {}) {
    checkOptions(options, ["dialect", "poolSize", "createTables"]);
    const { dialect = "postgres", poolSize = 10, createTables } = options;
    if (!hasMethods(prisma, "$transaction", "$connect"))
      throw new TypeError("PrismaStore takes a PrismaClient");
    if (dialect !== "postgres" && dialect !== "mysql")
      throw new ConfigError('dialect must be "postgres" or "mysql"');
    const driver: Driver<PrismaClientLike> = {
      dialect,
      pool: { owner: prisma, size: poolSize },
      transaction: (work) => Object(prisma).$transaction(work, PRISMA_LIMITS),
      ...(dialect === "mysql" && { savepoint: nestedInPrisma }),
      execute: async (transaction, sql, values, reads) =>
        reads
          ? { rows: (await transaction.$queryRawUnsafe(sql, ...values)) as unknown[] }
          : { changed: await transaction.$executeRawUnsafe(sql, ...values) },
    };
    super(driver as never, { transactional: true, createTables });
  }
}

export interface DrizzleDatabase {
  $client: unknown;
  // biome-ignore lint/suspicious/noExplicitAny: each of Drizzle's drivers has a transaction type of its own
  transaction(work: (transaction: any) => Promise<unknown>): Promise<unknown>;
}

type DrizzleTransaction<Database extends DrizzleDatabase> = Parameters<
  Parameters<Database["transaction"]>[0]
>[0];

/** A handler's `event.transaction` is Drizzle's own `tx`. It takes the database, and `sql` from `drizzle-orm`. */
export class DrizzleStore<Database extends DrizzleDatabase> extends SqlStore<
  SqlDriver<DrizzleTransaction<Database>>,
  true
> {
  constructor(
    database: Database,
    sql: (strings: never, ...values: SqlValue[]) => unknown,
    options: TableOptions = {},
  ) {
    checkOptions(options, ["createTables"]);
    if (!hasMethods(database, "transaction", "select") || !hasMethods(sql, "raw")) {
      throw new TypeError('DrizzleStore takes what drizzle() gives, and then sql from "drizzle-orm"');
    }
    const { dialect, pool } = driverFor(database.$client as never, false);
    if (pool === undefined) {
      throw new ConfigError(
        "DrizzleStore needs a pool of pg, postgres.js or mysql2: with SQLite, give SqlStore the database",
      );
    }
    const driver: Driver<{ execute(query: unknown): Promise<unknown> }> = {
      dialect,
      pool,
      transaction: (work) => database.transaction(work) as never,
      async execute(transaction, text, values) {
        const result = await transaction.execute(sql(text.split(/\?|\$\d+/) as never, ...values));
        return dialect === "mysql" ? mysqlResult(result) : pgResult(result);
      },
    };
    super(driver as never, { ...options, transactional: true });
  }
}

interface ObjectSql {
  exec(sql: string, ...values: SqlValue[]): { raw(): Iterable<unknown[]> };
}

export interface ObjectStorage {
  sql: ObjectSql;
  transaction<T>(work: () => Promise<T>): Promise<T>;
}

/** Exactly once on a Durable Object's SQLite. It takes `ctx.storage`, and `event.transaction` is its `sql`. */
export class DurableObjectStore<Storage extends ObjectStorage> extends SqlStore<
  SqlDriver<Storage["sql"]>,
  true
> {
  constructor(storage: Storage, options: TableOptions = {}) {
    checkOptions(options, ["createTables"]);
    if (!hasMethods(storage, "transactionSync")) throw new TypeError("DurableObjectStore takes ctx.storage");
    const driver: Driver<ObjectSql> = {
      dialect: "sqlite",
      // The object takes no other event while a transaction is open, and refuses SQL that would end it.
      cannotCommit: true,
      pool: { owner: storage, size: 1 },
      transaction: (work) => storage.transaction(() => work(storage.sql)),
      async execute(database, sql, values, reads) {
        const rows = [...database.exec(sql, ...values).raw()];
        return reads ? { rows } : { changed: Number([...database.exec("SELECT changes()").raw()][0]?.[0]) };
      },
    };
    super(driver as never, { ...options, transactional: true });
  }
}
