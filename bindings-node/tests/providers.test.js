// Each kind of exchange, through every adapter.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { lambdaHandler, MemoryStore, Receiver, Verifier } from "waxmark";
import { BODY, SECRET, signed } from "./support/deliveries.js";
import { answerIn, FRAMEWORKS } from "./support/frameworks.js";
import { adyen, braintree, hmac, payPal, shopify, twilio } from "./support/providers.js";

const PUBLIC_URL = "https://shop.example.com/webhooks";
const HEX_KEY = "0f".repeat(32);
const SUBSCRIBE = "/webhooks?hub.mode=subscribe&hub.challenge=123&hub.verify_token=";
const never = () => assert.fail("it was handled");
const sender = payPal("WH1");

function receiverOf(verifier, handler, options) {
  return new Receiver(verifier, handler, {
    store: new MemoryStore(),
    namespace: "orders",
    logger: null,
    ...options,
  });
}

const PARTLY_SIGNED = {
  paypal: ["WH1", sender.deliver("WH-EVENT-1"), { "PAYPAL-TRANSMISSION-ID": "tx-1" }],
  adyen: [HEX_KEY, adyen(HEX_KEY), { "amount.value": "1130" }],
  braintree: [
    SECRET,
    braintree(SECRET),
    { bt_payload: new URLSearchParams(braintree(SECRET)[0]).get("bt_payload") },
  ],
  twilio: [SECRET, twilio(SECRET, `${PUBLIC_URL}?shop=1`), { Body: "hello" }],
};

for (const [name, serve] of Object.entries(FRAMEWORKS)) {
  describe(name, () => {
    for (const [scheme, [secret, [body, headers], fields]] of Object.entries(PARTLY_SIGNED)) {
      test(`${scheme}: a delivery reaches its handler once, with its signed fields`, async () => {
        const seen = [];
        const fetchCertificate = () => sender.certificate;
        const receiver = receiverOf(new Verifier(scheme, secret), (verified) => seen.push(verified), {
          fetchCertificate,
        });
        const send = await serve(receiver, { url: PUBLIC_URL });
        const statusOf = async (text) => (await send([text], headers, { path: "/webhooks?shop=1" })).status;
        const tampered = body.replace(/1130|hello|EVENT|payload=P/, (part) => `${part}0`);
        assert.deepEqual(
          [await statusOf(tampered), await statusOf(body), await statusOf(body)],
          [401, 200, 200],
        );
        assert.deepEqual(
          seen.map((verified) => verified.bodySigned),
          [false],
        );
        for (const [field, value] of Object.entries(fields)) assert.equal(seen[0].signedFields[field], value);
      });
    }

    test("a handshake by GET is answered, by a receiver or a bare verifier", async () => {
      const verifier = new Verifier("meta", SECRET, { verifyToken: "a b&c" });
      const bare = await serve(verifier, { handler: never, logger: null });
      for (const send of [await serve(receiverOf(verifier, never)), bare]) {
        const subscribe = (token) => send([], {}, { method: "GET", path: SUBSCRIBE + token });
        assert.deepEqual(await subscribe("a%20b%26c"), { status: 200, body: "123" });
        assert.deepEqual(await subscribe("guess"), { status: 401, body: "rejected" });
      }
    });

    test("a sender that wants empty replies gets them", async () => {
      const send = await serve(receiverOf(new Verifier("xero", SECRET), () => {}));
      const headers = { "x-xero-signature": hmac("sha256", SECRET, BODY, "base64") };
      assert.deepEqual(await send([BODY], headers), { status: 200, body: "" });
      assert.deepEqual(await send([`${BODY} `], headers), { status: 401, body: "" });
    });

    test("the request's own query is signed as the provider writes it", async () => {
      const send = await serve(
        receiverOf(new Verifier("hubspot", SECRET), () => {}),
        { url: PUBLIC_URL },
      );
      const time = String(Date.now());
      const signature = hmac("sha256", SECRET, `POST${PUBLIC_URL}?email=a@b.example[]${time}`, "base64");
      const headers = { "x-hubspot-signature-v3": signature, "x-hubspot-request-timestamp": time };
      assert.equal((await send(["[]"], headers, { path: "/webhooks?email=a%40b.example" })).status, 200);
      assert.equal((await send(["[]"], headers, { path: "/webhooks?email=c%40b.example" })).status, 401);
    });

    test("a mapped function gets the request, and fails only by the framework's own response", async () => {
      const handlers = {
        "orders/create": () => ({ id: 1, status: 404 }),
        "orders/paid": ({ request }) => {
          const topic = request.headers.get?.("x-shopify-topic") ?? request.headers["x-shopify-topic"];
          return answerIn(name, 422, topic);
        },
      };
      const send = await serve(receiverOf(new Verifier("shopify", SECRET), handlers));
      const deliver = (topic) => send([BODY], shopify(SECRET, topic, BODY)[1]);
      assert.deepEqual(await deliver("orders/create"), { status: 200, body: "processed" });
      assert.deepEqual(await deliver("orders/paid"), { status: 422, body: "orders/paid" });
      assert.deepEqual(await deliver("orders/paid"), { status: 422, body: "orders/paid" });
      assert.deepEqual(await deliver("orders/delete"), { status: 200, body: "ignored" });
    });

    test("each tenant has its own secret and records, and an unknown one looks like a forgery", async () => {
      const store = new MemoryStore();
      async function choose({ headers }) {
        const tenant = headers.get?.("x-tenant") ?? headers["x-tenant"];
        if (tenant === "broken") throw new Error("the database is down");
        if (tenant === "nobody") return undefined;
        return receiverOf(new Verifier("timestamped", `secret-${tenant}`), () => {}, {
          store,
          namespace: tenant,
        });
      }
      const send = await serve(choose, { logger: null });
      const deliver = (tenant, signer) =>
        send([BODY], { "x-tenant": tenant, ...signed(BODY, { secret: `secret-${signer}` }) });
      assert.equal((await deliver("a", "a")).body, "processed");
      assert.equal((await deliver("b", "b")).body, "processed");
      assert.deepEqual(await deliver("b", "a"), { status: 401, body: "rejected" });
      assert.deepEqual(await deliver("nobody", "a"), { status: 401, body: "rejected" });
      assert.equal((await deliver("broken", "a")).status, 500);
    });

    if (name === "Lambda") return;
    test("two ids that are not UTF-8 are two events", async () => {
      const key = Buffer.alloc(32, 7);
      const send = await serve(receiverOf(new Verifier("svix", `whsec_${key.toString("base64")}`), () => {}));
      const time = String(Math.floor(Date.now() / 1000));
      for (const id of ["msg_\xfe", "msg_\xff"]) {
        const signature = hmac("sha256", key, Buffer.from(`${id}.${time}.{}`, "latin1"), "base64");
        const headers = { "svix-id": id, "svix-timestamp": time, "svix-signature": `v1,${signature}` };
        assert.equal((await send([Buffer.from("{}")], headers)).body, "processed");
      }
    });
  });
}

test("Lambda: a query is rebuilt from API Gateway's decoded parameters, and a load balancer's raw ones", async () => {
  const handle = lambdaHandler(new Verifier("meta", SECRET, { verifyToken: "a%20&b" }), {
    handler: never,
  });
  const subscribe = async (token, requestContext) => {
    const queryStringParameters = {
      "hub.mode": "subscribe",
      "hub.challenge": "123",
      "hub.verify_token": token,
    };
    return (await handle({ httpMethod: "GET", queryStringParameters, requestContext })).body;
  };
  assert.equal(await subscribe("a%20&b", {}), "123");
  assert.equal(await subscribe("a%2520%26b", { elb: {} }), "123");
});
