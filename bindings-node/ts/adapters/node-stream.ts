// What node:http, Express and Fastify share.

import { type Reply, replyTo, statusOf } from "../reply.js";
import { bodyConsumed, type Endpoint, type Incoming } from "./endpoint.js";
import type { NodeStream } from "./types.js";

export async function readStream<Context extends unknown[]>(
  endpoint: Endpoint<Context>,
  stream: NodeStream,
  contentLength: unknown,
  fix: string,
): Promise<Incoming["body"]> {
  if (stream.readableDidRead) throw bodyConsumed(fix);
  // Destroying the stream would close the socket before the 413 is sent.
  return stream.readableEnded
    ? ""
    : endpoint.read(() => stream.iterator({ destroyOnReturn: false }), contentLength);
}

/** A handler in these frameworks may set a status on the response and return nothing. */
export function judgeWith(response: { statusCode: number }): (answer: unknown) => Reply {
  return (answer) => replyTo(answer, response.statusCode >= 300 ? response.statusCode : statusOf(answer));
}

/** The rest of an oversized body is left unread, so its connection cannot carry another request. */
export function headersOf(reply: Reply): Record<string, string> {
  return reply.status === 413 ? { ...reply.headers, Connection: "close" } : reply.headers;
}
