// Every form in which users hold a body, headers, a secret or a time.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { Readable } from "node:stream";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { BODY, NOW, SECRET, signature, signed } from "./support/deliveries.js";
import { onEachEngine } from "./support/engines.js";

const NAME = "X-Webhook-Signature";
const bytes = Buffer.from(BODY);
const value = signature(BODY, { at: NOW });
const [time, tag] = value.split(",");
const padded = Uint8Array.from([1, 2, ...bytes, 3]).buffer;
const shared = new SharedArrayBuffer(bytes.length);
new Uint8Array(shared).set(bytes);

const BODIES = {
  string: BODY,
  Buffer: bytes,
  ArrayBuffer: Uint8Array.from(bytes).buffer,
  SharedArrayBuffer: shared,
  "Uint8Array at an offset": new Uint8Array(padded, 2, bytes.length),
  "DataView at an offset": new DataView(padded, 2, bytes.length),
  "another realm's Uint8Array": runInNewContext("Uint8Array.from(bytes)", { bytes }),
  "another realm's ArrayBuffer": runInNewContext("Uint8Array.from(bytes).buffer", { bytes }),
};

const HEADERS = {
  "lower case": { "x-webhook-signature": value },
  "upper case": { "X-WEBHOOK-SIGNATURE": value },
  "no prototype": Object.assign(Object.create(null), { [NAME]: value }),
  "a CGI environment": { HTTP_X_WEBHOOK_SIGNATURE: value, input: process.stdin, multithread: true },
  "lists as values": { [NAME]: [time, tag], "x-webhook-signature": undefined },
  "a list with gaps": { [NAME]: [time, null, tag, undefined] },
  "Fetch Headers": new Headers({ [NAME]: value }),
  "Fetch Headers with a repeat": new Headers([time, tag].map((part) => [NAME, part])),
  Map: new Map([[NAME, value]]),
  pairs: [time, tag].map((part) => [NAME, part]),
  "pairs of bytes": [[Buffer.from(NAME), Buffer.from(value)]],
  rawHeaders: ["Host", "shop.example.com", NAME, value],
  "a long value": { [NAME]: `${"é=1,".repeat(1000)}${value}` },
  "headers named like methods": { get: "1", append: "1", headers: ["1"], [NAME]: value },
};

const NOT_BODIES = [
  [JSON.parse(BODY), /before any JSON/],
  [[1, 2], /parsed value/],
  [42, /parsed value/],
  [undefined, /missing/],
  [Promise.resolve(BODY), /await it/],
  [new Response(BODY), /arrayBuffer/],
  [new Blob([BODY]).stream(), /stream/],
  [Readable.from([BODY]), /stream/],
];

const NOT_HEADERS = [
  [value, /all of the request's headers/],
  [undefined, /all of the request's headers/],
  [[[NAME]], /pairs/],
  [[value], /pairs/],
  [{ [NAME]: {} }, /value must be/],
  [Promise.resolve({}), /await it/],
  [new Request("http://localhost/"), /request\.headers/],
];

onEachEngine(({ ConfigError, Secret, Signer, Verifier }) => {
  const verifier = new Verifier("timestamped", SECRET);
  const headers = { [NAME]: value };
  const at = { now: NOW };

  for (const [form, body] of Object.entries(BODIES)) {
    test(`body: ${form}`, () =>
      assert.deepEqual(Buffer.from(verifier.verify(body, headers, at).body), bytes));
  }

  for (const [form, given] of Object.entries(HEADERS)) {
    test(`headers: ${form}`, () => {
      assert.equal(verifier.verify(BODY, given, at).timestamp, NOW);
      assert.deepEqual(verifier.diagnose(BODY, given, at), []);
    });
  }

  test("a timestamp header may be a number", () => {
    const digest = createHmac("sha256", SECRET).update(BODY).digest("hex");
    for (const timestamp of [NOW, [NOW]]) {
      const given = { "X-Signature-SHA256": digest, "X-Timestamp": timestamp };
      assert.equal(new Verifier("body-hmac", SECRET).verify(BODY, given, at).timestamp, NOW);
    }
  });

  test("an inherited property is not a header", () => {
    assert.throws(() => verifier.verify(BODY, Object.create(headers), at), { code: "missing_signature" });
  });

  test("a header of many megabytes is refused for its size", () => {
    const huge = { [NAME]: `${value},${"x".repeat(50_000_000)}` };
    assert.throws(() => verifier.verify(BODY, huge, at), { code: "header_too_large" });
  });

  test("bodies on both sides of each copying boundary verify, and give their id", () => {
    for (const size of [65_535, 65_536, 65_537, 81_920, 81_921, 1_000_003]) {
      const body = Buffer.alloc(size, " ");
      body.write(`{"pad":"${"₹".repeat(20_000)}",`);
      body.write('"event_id":"e"}', size - 15);
      assert.equal(verifier.verify(body, signed(body)).eventId, "e");
    }
  });

  test("a wrong body or wrong headers is a TypeError that names the fix", () => {
    for (const [body, message] of NOT_BODIES) {
      assert.throws(() => verifier.verify(body, headers), { name: "TypeError", message });
      assert.throws(() => new Signer("timestamped", SECRET).sign(body), { name: "TypeError", message });
    }
    for (const [given, message] of NOT_HEADERS) {
      assert.throws(() => verifier.verify(BODY, given), { name: "TypeError", message });
    }
  });

  test("a secret may be text, bytes, an object or a Secret, alone or in a list", () => {
    const asBytes = Buffer.from(`${SECRET}\n`);
    for (const secret of [SECRET, asBytes, { value: SECRET }, new Secret(asBytes)]) {
      assert.equal(new Verifier("timestamped", secret).verify(BODY, headers, at).secretId, "0");
      assert.equal(new Verifier("timestamped", ["other", secret]).verify(BODY, headers, at).secretId, "1");
    }
  });

  test("an unset secret is a ConfigError", () => {
    for (const secret of [undefined, null, false, [undefined], { value: undefined }, new Secret(undefined)]) {
      assert.throws(() => new Verifier("timestamped", secret), {
        name: "ConfigError",
        message: /unset or empty/,
      });
    }
  });

  test("a time may be a Date or have a fraction", () => {
    for (const now of [new Date(NOW * 1000 + 7999), NOW + 7.999]) {
      const { timestamp, skew } = verifier.verify(BODY, headers, { now });
      assert.deepEqual([timestamp, skew], [NOW, 7]);
    }
    const expired = new Verifier("timestamped", new Secret(SECRET, { expiresAt: new Date(NOW * 1000) }));
    assert.throws(() => expired.verify(BODY, headers, at), { code: "secret_expired", secretId: "0" });
  });

  test("a time in milliseconds, or that is not finite, is a ConfigError", () => {
    assert.throws(() => verifier.verify(BODY, headers, { now: Date.now() }), /milliseconds/);
    for (const now of [Number.NaN, Number.POSITIVE_INFINITY, new Date("never"), -1]) {
      assert.throws(() => verifier.verify(BODY, headers, { now }), ConfigError);
      assert.throws(() => new Verifier("timestamped", { value: SECRET, expiresAt: now }), ConfigError);
    }
  });

  test("a misspelt option is refused, since it would leave a check off", () => {
    assert.throws(() => new Verifier("timestamped", { value: SECRET, expires_at: NOW }), /expiresAt/);
    assert.throws(() => new Verifier("timestamped", SECRET, { max_body_size: 10 }), /maxBodySize/);
    assert.throws(() => verifier.verify(BODY, headers, { time: NOW }), /now/);
  });

  test("a limit out of range is a ConfigError", () => {
    for (const tolerance of [0, -1, 0.5, Number.NaN, 86_401, 2 ** 32 + 300, Number.POSITIVE_INFINITY]) {
      assert.throws(() => new Verifier("timestamped", SECRET, { tolerance }), ConfigError);
    }
    assert.throws(() => new Verifier("timestamped", SECRET, { maxBodySize: -1 }), ConfigError);
  });

  test("any other wrong type is a TypeError", () => {
    const calls = [
      () => new Verifier(undefined, SECRET),
      () => new Verifier([SECRET], "timestamped"),
      () => new Verifier("timestamped", 42),
      () => new Verifier("timestamped", [[SECRET]]),
      () => new Verifier("timestamped", { value: SECRET, id: 1 }),
      () => new Verifier("timestamped", SECRET, 300),
      () => new Verifier("timestamped", SECRET, { tolerance: "300" }),
      () => new Verifier("timestamped", SECRET, { observer: "log" }),
      () => verifier.verify(BODY, headers, NOW),
      () => verifier.verify(BODY, headers, new Date()),
      () => verifier.verify(BODY, headers, { now: String(NOW) }),
      () => verifier.verify(BODY, headers, { url: 1 }),
      () => verifier.checkBodySize("1"),
      () => new Signer("svix", "whsec_AAAA").sign(BODY, { id: 1 }),
    ];
    for (const call of calls) assert.throws(call, TypeError, String(call));
  });
});
