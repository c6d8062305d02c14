import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { inspect } from "node:util";
import { serialize } from "node:v8";
import { Worker } from "node:worker_threads";
import { BODY, SECRET, signed } from "./support/deliveries.js";
import { onEachEngine } from "./support/engines.js";

const MAX_GROWTH_MIB = 12;
const MEMORY_LOADS = {
  requests: "a million accepted and refused requests",
  verifiers: "a verifier for each request",
  largeBody: "a body of 32 MiB",
};

function thrownBy(call) {
  try {
    call();
  } catch (error) {
    return error;
  }
  assert.fail("nothing was thrown");
}

onEachEngine(({ Secret, Signer, Verified, Verifier }, packageName) => {
  for (const [load, description] of Object.entries(MEMORY_LOADS)) {
    test(`memory is flat over ${description}`, () => {
      const script = fileURLToPath(new URL("support/memory-growth.js", import.meta.url));
      // A small young generation keeps V8's own resizing out of the figure.
      const flags = ["--expose-gc", "--max-semi-space-size=1"];
      const growth = Number.parseFloat(execFileSync(process.execPath, [...flags, script, packageName, load]));
      assert.ok(growth < MAX_GROWTH_MIB, `it grew by ${growth} MiB`);
    });
  }

  test("thousands of verifiers each keep their own latest secret", () => {
    const verifiers = Array.from({ length: 3000 }, (_, index) => {
      const secret = Buffer.from(`secret-${index}`);
      const verifier = new Verifier("timestamped", index % 2 ? secret : "first");
      if (index % 2 === 0) verifier.replaceSecrets(secret);
      secret.fill(0);
      return verifier;
    });
    const results = verifiers.map((verifier, n) =>
      verifier.verify(BODY, signed(BODY, { secret: `secret-${n}` })),
    );
    assert.ok(results.every((verified) => verified.eventId === "evt_1"));
  });

  test("a subclass works, and a copy or an uninitialised object is a TypeError", () => {
    const verifier = new (class extends Verifier {})("timestamped", SECRET);
    assert.equal(verifier.verify(BODY, signed()).secretId, "0");
    for (const copy of [{}, { ...verifier }, structuredClone(verifier)]) {
      const posingAs = (Class) => Object.setPrototypeOf(copy, Class.prototype);
      assert.throws(() => posingAs(Verifier).verify(BODY, signed()), TypeError);
      assert.throws(() => posingAs(Signer).sign(BODY), TypeError);
      assert.throws(() => posingAs(Verified).eventId, TypeError);
      assert.throws(() => new Verifier("timestamped", posingAs(Secret)), TypeError);
    }
    assert.throws(() => verifier.verify(Object.create(Uint8Array.prototype), signed()), TypeError);
  });

  test("a body whose buffer was transferred away is empty", () => {
    const body = new TextEncoder().encode(BODY);
    const verifier = new Verifier("timestamped", SECRET);
    const verified = verifier.verify(body, signed());
    structuredClone(body, { transfer: [body.buffer] });
    assert.equal(verified.eventId, null);
    assert.throws(() => verifier.verify(body, signed()), { code: "signature_mismatch" });
  });

  test("secrets replaced from inside a call give a verdict of the new list", () => {
    const verifier = new Verifier("timestamped", { value: SECRET, id: "before" });
    const options = {
      get now() {
        verifier.replaceSecrets(["other", { value: SECRET, id: "after" }]);
        return new Date();
      },
    };
    assert.equal(verifier.verify(BODY, signed(), options).secretId, "after");
  });

  test("threads verify and replace secrets at once", async () => {
    const source = `
      const { workerData: { path, body, headers, secret }, parentPort } = require("node:worker_threads");
      import(path).then(({ Verifier }) => {
        const verifier = new Verifier("timestamped", secret);
        let right = 0;
        for (let turn = 0; turn < 20000; turn++) {
          verifier.replaceSecrets(turn % 2 ? ["other", secret] : secret);
          right += verifier.verify(body, headers).secretId === String(turn % 2);
        }
        parentPort.postMessage(right);
      });`;
    const workerData = {
      path: import.meta.resolve(packageName),
      body: BODY,
      headers: signed(),
      secret: SECRET,
    };
    const run = () => once(new Worker(source, { eval: true, workerData }), "message");
    assert.deepEqual(await Promise.all([run(), run(), run()]), [[20_000], [20_000], [20_000]]);
  });

  test("no dump or error holds a secret, a signature or the body", () => {
    const headers = signed();
    const verifier = new Verifier("timestamped", SECRET);
    const objects = [
      verifier,
      verifier.verify(BODY, headers),
      new Signer("timestamped", SECRET),
      new Secret(SECRET, { id: "new" }),
      thrownBy(() => verifier.verify(`${BODY} `, headers)),
      thrownBy(() => new Verifier(SECRET, "timestamped")),
      thrownBy(() => new Verifier("timestamped", { [SECRET]: "new", value: "x" })),
      thrownBy(() => new Verifier("svix", `${SECRET}!`)),
    ];
    for (const object of objects) {
      const dump =
        inspect(object, { showHidden: true, depth: 9 }) + JSON.stringify(object) + serialize(object);
      for (const text of [SECRET.slice(6), headers["X-Webhook-Signature"].slice(-64), "evt_1"]) {
        assert.ok(!dump.includes(text), dump);
      }
    }
  });
});
