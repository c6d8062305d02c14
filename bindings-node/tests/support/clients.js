// Clients of the servers that tests/support/servers.py starts.

import { randomUUID } from "node:crypto";
import { after } from "node:test";
import IoRedis from "ioredis";
import pg from "pg";
import { createClient } from "redis";

function urlOf(variable) {
  if (!process.env[variable]) throw new Error(`${variable} is not set: run make test-js`);
  return process.env[variable];
}

/** Each test file takes database numbers of its own, since files run at once. */
export async function nodeRedis(database) {
  const client = await createClient({ url: urlOf("WAXMARK_TEST_REDIS_URL"), database }).connect();
  after(() => client.destroy());
  return client;
}

export function ioRedis(db) {
  const client = new IoRedis(urlOf("WAXMARK_TEST_REDIS_URL"), { db });
  after(() => client.disconnect());
  return client;
}

/** A pool that sees a new, empty schema. */
export async function postgres() {
  const schema = `s${randomUUID().replaceAll("-", "")}`;
  const connectionString = urlOf("WAXMARK_TEST_POSTGRES_URL");
  const pool = new pg.Pool({ connectionString, options: `-c search_path=${schema}` });
  after(() => pool.end());
  await pool.query(`CREATE SCHEMA ${schema}`);
  return pool;
}
