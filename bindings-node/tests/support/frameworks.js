// Each adapter in its real framework, behind one call: send(chunks, headers) gives { status, body }.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import azure from "@azure/functions";
import express from "express";
import Fastify from "fastify";
import { Hono } from "hono";
import { azureHandler, fastifyPlugin, fetchHandler, lambdaHandler, nodeHandler } from "waxmark";

export async function overHttp(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  after(() => server.close().closeAllConnections());
  const { port } = server.address();
  const send = async (chunks, headers, { ends = true, path = "/webhooks", method = "POST", signal } = {}) => {
    const outgoing = request({ host: "127.0.0.1", port, path, method, headers, signal });
    const responded = once(outgoing, "response");
    for (const chunk of chunks) await sleep(2, outgoing.write(chunk));
    if (ends) outgoing.end();
    else outgoing.flushHeaders();
    const [response] = await responded;
    return { status: response.statusCode, body: await text(response) };
  };
  return Object.assign(send, { port });
}

export function inExpress(route, ...middleware) {
  const app = express();
  app.all("/webhooks", ...middleware, route);
  app.use((error, _request, response, _next) => response.status(500).send(error.message));
  return overHttp(createServer(app));
}

export async function inFastify(plugin, app = Fastify()) {
  await app.register(plugin, { prefix: "/webhooks" }).ready();
  return overHttp(app.server);
}

export function inHono(handle, ...middleware) {
  const app = new Hono();
  app.all("/webhooks", ...middleware, (context) => handle(context.req.raw));
  app.onError((error, context) => context.text(error.message, 500));
  return async (chunks, headers, { ends = true, path = "/webhooks", method = "POST" } = {}) => {
    const body = new ReadableStream({
      start(controller) {
        for (const chunk of chunks) controller.enqueue(Buffer.from(chunk));
        if (ends) controller.close();
      },
    });
    const response = await app.request(path, {
      method,
      headers,
      body: method === "GET" ? null : body,
      duplex: "half",
    });
    return { status: response.status, body: await response.text() };
  };
}

/** A function URL's event. API Gateway answers 500 for a function that throws. */
function asLambda(handle) {
  return async (chunks, headers, { path = "", method = "POST" } = {}) => {
    const body = Buffer.concat(chunks.map((chunk) => Buffer.from(chunk))).toString("base64");
    const requestContext = { http: { method } };
    const rawQueryString = path.split("?")[1];
    const event = { version: "2.0", rawQueryString, headers, body, isBase64Encoded: true, requestContext };
    const result = await handle(event, {}).catch(() => ({ statusCode: 500 }));
    return { status: result.statusCode, body: result.body };
  };
}

/** Azure's host reads the whole body first. Its package makes the request, and reads what the function returns. */
function asAzure(handle) {
  return async (chunks, headers, { path = "/webhooks", method = "POST" } = {}) => {
    const body = { bytes: Buffer.concat(chunks.map((chunk) => Buffer.from(chunk))) };
    const request = new azure.HttpRequest({ url: `https://shop.example${path}`, method, headers, body });
    const result = await handle(request, new azure.InvocationContext());
    const response = result instanceof azure.HttpResponse ? result : new azure.HttpResponse(result);
    return { status: response.status, body: await response.text() };
  };
}

export const FRAMEWORKS = {
  "node:http": (...settings) => overHttp(createServer(nodeHandler(...settings))),
  Express: (...settings) => inExpress(nodeHandler(...settings)),
  Fastify: (...settings) => inFastify(fastifyPlugin(...settings)),
  Hono: (...settings) => inHono(fetchHandler(...settings)),
  Azure: (...settings) => asAzure(azureHandler(...settings)),
  Lambda: (...settings) => asLambda(lambdaHandler(...settings)),
};

/** How a handler in each framework gives its own response. */
export function answerIn(framework, status, body) {
  if (framework === "Azure") return { status, body };
  return framework === "Lambda" ? { statusCode: status, body } : new Response(body, { status });
}
