// Prints how many MiB the process grows by under a load. Usage: node --expose-gc memory-growth.js PACKAGE LOAD

import assert from "node:assert/strict";
import { setImmediate as nextTurn } from "node:timers/promises";
import { BODY, NOW, SECRET, signed } from "./deliveries.js";

const [packageName, load] = process.argv.slice(2);
const { Verifier } = await import(packageName);
const verifier = new Verifier("timestamped", SECRET);
const at = { now: NOW };
const body = Buffer.from(BODY);
const [genuine, forged] = [signed(body, { at: NOW }), signed(body, { at: NOW, secret: "other" })];
Error.stackTraceLimit = 0;

async function repeat(count, step) {
  for (let done = 0; done < count; done++) {
    step();
    // A server returns to the event loop between requests.
    if (done % 1000 === 0) await nextTurn();
  }
}

async function settledSize() {
  await repeat(2, globalThis.gc);
  return process.memoryUsage.rss();
}

async function growthOver(count, step) {
  await repeat(count / 4, step);
  const before = await settledSize();
  await repeat(count, step);
  return (await settledSize()) - before;
}

const LOADS = {
  requests: () =>
    growthOver(500_000, () => {
      verifier.verify(body, genuine, at);
      assert.throws(() => verifier.verify(body, forged, at));
    }),
  verifiers: () =>
    growthOver(200_000, () => new Verifier("timestamped", SECRET).verify(body, genuine, at).eventKey),
  async largeBody() {
    const large = Buffer.alloc(32 * 2 ** 20, " ");
    large.write('{"event_id": "evt_1"}');
    const headers = signed(large);
    const before = await settledSize();
    assert.equal(verifier.verify(large, headers).eventId, "evt_1");
    return process.memoryUsage.rss() - before;
  },
};

console.log((await LOADS[load]()) / 2 ** 20);
