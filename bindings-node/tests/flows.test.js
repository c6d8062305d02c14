import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, describe, test } from "node:test";
import Database from "better-sqlite3";
import * as native from "waxmark";
import * as wasm from "waxmark-wasm";
import { runSteps } from "./flows/scenario.js";
import { ioRedis, nodeRedis, postgres } from "./support/clients.js";
import { ask, bundleWorker, startWorkerd } from "./support/workerd.js";

const { now, secrets, scenarios } = JSON.parse(readFileSync("tests/flows/scenarios.json", "utf8"));
assert.ok(scenarios.length > 0);

const workerd = startWorkerd({
  ...bundleWorker(new URL("flows/worker.js", import.meta.url)),
  compatibilityFlags: ["nodejs_compat"],
  d1Databases: ["DB"],
});
after(() => workerd.dispose());

const inNode = (waxmark, store) => (steps) => runSteps({ waxmark, store, now, secrets }, steps);
const RUNNERS = {
  memory: inNode(native, new native.MemoryStore()),
  "memory, on WASM": inNode(wasm, new wasm.MemoryStore()),
  redis: inNode(native, new native.RedisStore(await nodeRedis(1))),
  ioredis: inNode(native, new native.RedisStore(ioRedis(2))),
  PostgreSQL: inNode(native, new native.SqlStore(await postgres())),
  SQLite: inNode(native, new native.SqlStore(new Database(":memory:"))),
  "D1, in workerd": (steps) => ask(workerd, { now, secrets, steps }),
};

for (const [store, run] of Object.entries(RUNNERS)) {
  describe(store, { concurrency: true }, () => {
    for (const { name, steps } of scenarios) test(name, () => run(steps));
  });
}
