// The ways in which each framework takes the raw body away.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import azure from "@azure/functions";
import express from "express";
import Fastify from "fastify";
import {
  fastifyPlugin,
  fetchHandler,
  lambdaHandler,
  MemoryStore,
  nodeHandler,
  Receiver,
  Reply,
  Verifier,
} from "waxmark";
import { BODY, SECRET, signature, signed } from "./support/deliveries.js";
import { FRAMEWORKS, inExpress, inFastify, inHono, overHttp } from "./support/frameworks.js";

const bare = [new Verifier("timestamped", SECRET), { handler() {} }];
const HALF_A_REQUEST = [
  "POST /webhooks HTTP/1.1",
  "Host: localhost",
  ...Object.entries(signed()).map(([name, value]) => `${name}: ${value}`),
  "Content-Length: 100",
  "",
  "half",
].join("\r\n");
const post = (send) => send([BODY], { "content-type": "application/json", ...signed() });

/** Each has a namespace of its own, since the log's budget is for each namespace. */
function logging(adapter) {
  const causes = [];
  const logger = { warn() {}, error: (_line, cause) => causes.push(cause.message) };
  const options = { store: new MemoryStore(), namespace: crypto.randomUUID(), logger };
  return [adapter(new Receiver(bare[0], () => {}, options)), causes];
}

test("Express: a parser that ran first is named in the log, and not to the sender", async () => {
  for (const parser of [express.json(), express.text({ type: "*/*" })]) {
    const [endpoint, causes] = logging(nodeHandler);
    assert.deepEqual(await post(await inExpress(endpoint, parser)), { status: 500, body: "handler_failed" });
    assert.match(causes[0], /before express\.json\(\)/);
  }
});

test("Express: rawBody, a raw parser and a parser for another type all keep the bytes", async () => {
  const keeping = express.json({
    verify: (request, _response, rawBody) => Object.assign(request, { rawBody }),
  });
  for (const parser of [keeping, express.raw({ type: "*/*" }), express.urlencoded()]) {
    assert.equal((await post(await inExpress(nodeHandler(...bare), parser))).status, 200);
  }
});

test("Express: a stream that was set to give text is named as the fault", async () => {
  const decoding = (request, _response, next) => next(void request.setEncoding("utf8"));
  const [endpoint, causes] = logging(nodeHandler);
  await post(await inExpress(endpoint, decoding));
  assert.match(causes[0], /setEncoding/);
});

test("node:http: a client that hangs up mid-body is no error, and a handler's failure is logged", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  const handle = nodeHandler(bare[0], { handler: () => assert.fail("a bug") });
  const server = createServer();
  const send = await overHttp(server);
  const socket = connect(send.port, "127.0.0.1");
  socket.write(HALF_A_REQUEST);
  const handled = handle(...(await once(server, "request")));
  socket.destroy();
  await handled;
  assert.equal(logged.mock.callCount(), 0);
  server.on("request", handle);
  assert.equal((await post(send)).status, 500);
  assert.equal(logged.mock.calls[0].arguments[0].message, "a bug");
});

test("a Fetch body that stops short gives 400", async () => {
  const body = new ReadableStream({ pull: (controller) => controller.error(new Error("reset")) });
  const request = new Request("http://localhost/", {
    method: "POST",
    headers: signed(),
    body,
    duplex: "half",
  });
  assert.equal((await logging(fetchHandler)[0](request)).status, 400);
});

test("Fastify: other routes keep their JSON parser", async () => {
  const app = Fastify().post("/orders", async (request) => request.body.event_id);
  assert.equal((await post(await inFastify(fastifyPlugin(...bare), app))).status, 200);
  assert.equal(
    (await app.inject({ method: "POST", url: "/orders", payload: JSON.parse(BODY) })).body,
    "evt_1",
  );
  const injected = await app.inject({ method: "POST", url: "/webhooks", payload: BODY, headers: signed() });
  assert.equal(injected.statusCode, 200);
});

test("Fastify: a handler's reply is the one sent, though an onSend hook delays it", async () => {
  const app = Fastify().addHook("onSend", () => new Promise((resolve) => setTimeout(resolve, 20)));
  const handler = () => new Reply({ body: "challenge" });
  const send = await inFastify(fastifyPlugin(bare[0], { handler }), app);
  assert.deepEqual(await post(send), { status: 200, body: "challenge" });
});

test("Hono: middleware that read the body is named as the fault, unless it read a clone", async () => {
  const [endpoint, causes] = logging(fetchHandler);
  const reading = (read) => inHono(endpoint, (context, next) => read(context.req).then(next));
  assert.equal((await post(reading((request) => request.json()))).status, 500);
  assert.match(causes[0], /request\.clone\(\)/);
  assert.equal((await post(reading((request) => request.raw.clone().json()))).status, 200);
});

test("Lambda: text bodies, repeated headers and a load balancer's reply", async () => {
  const handle = lambdaHandler(...bare);
  const multiValueHeaders = { "X-Webhook-Signature": signature(BODY).split(",") };
  const event = { httpMethod: "POST", body: BODY, isBase64Encoded: false, multiValueHeaders };
  const reply = { statusCode: 200, body: "processed" };
  const type = "text/plain; charset=utf-8";
  assert.deepEqual(await handle({ ...event, headers: {} }), { ...reply, headers: { "Content-Type": type } });
  assert.deepEqual(await handle(event), { ...reply, multiValueHeaders: { "Content-Type": [type] } });
  assert.equal((await handle({ body: null, headers: null, multiValueHeaders: null })).statusCode, 401);
  const [endpoint, causes] = logging(lambdaHandler);
  assert.equal((await endpoint({ ...event, body: JSON.parse(BODY) })).statusCode, 500);
  assert.match(causes[0], /parser/);
});

test("Lambda: a load balancer is told that the body is text", async () => {
  const event = { httpMethod: "POST", body: BODY, headers: signed(), requestContext: { elb: {} } };
  assert.equal((await lambdaHandler(...bare)(event)).isBase64Encoded, false);
  const answering = lambdaHandler(bare[0], { handler: () => ({ statusCode: 202 }) });
  assert.deepEqual(await answering(event), { statusCode: 202, isBase64Encoded: false });
});

test("Azure: each way to answer with a failure keeps the event, and a row or a client's response is a value", async () => {
  const statusesFor = async (answer) => {
    const options = { store: new MemoryStore(), namespace: "orders", logger: null };
    const receiver = new Receiver(bare[0], () => answer, options);
    const { status } = await FRAMEWORKS.Azure(receiver)([BODY], signed());
    return [status, (await receiver.inbox.stats()).waiting];
  };
  assert.deepEqual(await statusesFor({ status: 500 }), [500, 1]);
  assert.deepEqual(await statusesFor({ status: 503, error: "down" }), [503, 1]);
  assert.deepEqual(await statusesFor(new azure.HttpResponse({ status: 502 })), [502, 1]);
  assert.deepEqual(await statusesFor(new Response(null, { status: 504 })), [504, 1]);
  assert.deepEqual(await statusesFor(new Reply({ status: 204 })), [204, 0]);
  assert.deepEqual(await statusesFor({ status: 201, data: {}, headers: {} }), [200, 0]);
  assert.deepEqual(await statusesFor({ id: 1, status: "paid" }), [200, 0]);
});

test("a body in one-byte chunks takes memory in proportion to its size", () => {
  const script = fileURLToPath(new URL("support/tiny-chunks.js", import.meta.url));
  assert.equal(String(execFileSync(process.execPath, ["--max-old-space-size=32", script])), "401\n401\n");
});
