// Both ways against the providers' own packages.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as octokit from "@octokit/webhooks-methods";
import { Webhook } from "standardwebhooks";
import Stripe from "stripe";
import { onEachEngine } from "./support/engines.js";

const SECRET = "whsec_c2VjcmV0LWZvci10aGUtcGVlci10ZXN0cw==";
const OTHER = "whsec_YW5vdGhlci1zZWNyZXQ=";
const BODIES = [
  '{"id":"evt_1"}',
  '{\n  "id": "evt_1", "note": "₹ 🎉 $$"\n}',
  `{"id":"evt_1"${" ".repeat(1e5)}}`,
];

onEachEngine(({ Signer, Verifier }) => {
  function assertAccepts(scheme, body, headers) {
    const verifier = new Verifier(scheme, SECRET);
    assert.throws(() => verifier.verify(`${body} `, headers), { code: "signature_mismatch" });
    assert.equal(verifier.verify(body, headers).json().id, "evt_1");
  }

  test("stripe", () => {
    for (const payload of BODIES) {
      const theirs = Stripe.webhooks.generateTestHeaderString({ payload, secret: SECRET });
      assertAccepts("stripe", payload, { "stripe-signature": theirs });
      const ours = new Signer("stripe", [OTHER, SECRET]).sign(payload)["Stripe-Signature"];
      assert.equal(Stripe.webhooks.constructEvent(payload, ours, SECRET).id, "evt_1");
    }
  });

  test("standardwebhooks", () => {
    const webhook = new Webhook(SECRET);
    for (const body of BODIES) {
      const now = new Date();
      assertAccepts("standard-webhooks", body, {
        "webhook-id": "msg_1",
        "webhook-timestamp": String(Math.floor(now / 1000)),
        "webhook-signature": webhook.sign("msg_1", now, body),
      });
      assert.equal(
        webhook.verify(body, new Signer("standard-webhooks", [OTHER, SECRET]).sign(body)).id,
        "evt_1",
      );
    }
  });

  test("@octokit/webhooks-methods", async () => {
    for (const body of BODIES) {
      assertAccepts("github", body, { "x-hub-signature-256": await octokit.sign(SECRET, body) });
      const ours = new Signer("github", SECRET).sign(body)["X-Hub-Signature-256"];
      assert.equal(await octokit.verify(SECRET, body, ours), true);
    }
  });
});
