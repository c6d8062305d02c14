// What the shared scenarios cannot show: races, the record format, sweeping and bounds.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { MemoryStore, RedisStore, SqlStore } from "waxmark";
import { nodeRedis, postgres } from "./support/clients.js";

const TOKEN = "a".repeat(32);

async function assertOneWinner(makeStore) {
  const claim = (_, worker) => makeStore().claim("race", String(worker).padStart(32, "0"), 60);
  const claims = await Promise.all(Array.from({ length: 30 }, claim));
  assert.deepEqual(claims.toSorted(), ["claimed", ...Array(29).fill("in_progress")]);
}

const SQL_DATABASES = {
  async PostgreSQL() {
    const pool = await postgres();
    return [pool, async (sql) => (await pool.query(sql)).rows];
  },
  SQLite() {
    const database = new Database(":memory:");
    return [database, (sql) => database.prepare(sql).all()];
  },
};

for (const [name, open] of Object.entries(SQL_DATABASES)) {
  test(`${name}: workers that start at once make the table, and one wins the claim`, async () => {
    const [client] = await open();
    await assertOneWinner(() => new SqlStore(client));
  });

  test(`${name}: records have the shared format`, async () => {
    const [client, query] = await open();
    const store = new SqlStore(client);
    const before = Date.now();
    await store.claim("a", TOKEN, 60);
    await store.complete("b", TOKEN, null);
    const [claimed, done] = await query("SELECT * FROM waxmark_events_v1 ORDER BY event_key");
    assert.deepEqual(done, { event_key: "b", state: "done", expires_at: null });
    assert.equal(claimed.state, `claimed:${TOKEN}`);
    const claimedAt = Number(claimed.expires_at) - 60_000;
    assert.ok(claimedAt >= before - 2 && claimedAt <= Date.now() + 2);
  });

  test(`${name}: expired rows go away unaided, a bounded batch at a time`, async () => {
    const [client, query] = await open();
    const store = new SqlStore(client);
    const count = async () => Number((await query("SELECT count(*) AS n FROM waxmark_events_v1"))[0].n);
    await store.complete("kept", TOKEN, null);
    for (let row = 0; row < 1200; row++) await store.complete(`brief-${row}`, TOKEN, 0.001);
    await sleep(10);
    await store.claim("kept", TOKEN, 60);
    assert.equal(await count(), 201);
    for (let claim = 0; claim < 100; claim++) await store.claim("kept", TOKEN, 60);
    assert.equal(await count(), 1);
  });
}

test("Redis: one of many claims wins, and records have the shared format", async () => {
  const client = await nodeRedis(3);
  const store = new RedisStore(client);
  await assertOneWinner(() => store);
  await store.claim("a", TOKEN, 600);
  assert.equal(await client.get("a"), `claimed:${TOKEN}`);
  assert.ok((await client.ttl("a")) > 300);
  await store.complete("a", TOKEN, null);
  assert.deepEqual([await client.get("a"), await client.ttl("a")], ["done", -1]);
});

test("memory: when full it forgets the oldest handled event, and never a live claim", () => {
  const store = new MemoryStore({ capacity: 3 });
  store.claim("live", TOKEN, 60);
  for (const key of ["oldest", "newer"]) store.complete(key, TOKEN, null);
  assert.equal(store.claim("second", TOKEN, 60), "claimed");
  assert.equal(store.claim("newer", TOKEN, 60), "done");
  assert.equal(store.claim("oldest", TOKEN, 60), "claimed");
  assert.throws(() => store.claim("fourth", TOKEN, 60), /full of live claims/);
  assert.equal(store.claim("live", TOKEN, 60), "in_progress");
  store.complete("live", TOKEN, null);
  assert.equal(store.size, 3);
});

test("memory: expired records go away unaided", async () => {
  const store = new MemoryStore();
  store.claim("lapsed", TOKEN, 0.001);
  store.complete("brief", TOKEN, 0.001);
  await sleep(10);
  store.claim("next", TOKEN, 60);
  assert.equal(store.size, 1);
});

test("a store refuses what is not a client", () => {
  assert.throws(() => new RedisStore("redis://127.0.0.1"), /takes a redis or ioredis client/);
  assert.throws(() => new SqlStore("webhooks.db"), /takes a pg pool/);
  assert.throws(() => new MemoryStore({ capacity: 0 }), /capacity/);
});
