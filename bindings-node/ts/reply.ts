import { ConfigError, VerificationError } from "./errors.js";
import type { Outcome } from "./observer.js";

/** What to send back to the sender. */
export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string;
  outcome: Outcome;
  /** The `VerificationError` or the store's error, for your logs. Otherwise null. */
  error: unknown;
  /** What the handler returned, if it ran. */
  answer?: unknown;
}

export function reply(outcome: Outcome, status: number, error: unknown = null): Reply {
  return { status, headers: { "Content-Type": "text/plain; charset=utf-8" }, body: outcome, outcome, error };
}

/** The reply to a refused request. Any other error is thrown on. */
export function rejection(error: unknown): Reply {
  if (!(error instanceof VerificationError)) throw error;
  const fixed = reply("rejected", error.code === "body_too_large" ? 413 : 401, error);
  // Only a sender that holds the secret can reach a window error, so explaining it tells a forger nothing.
  return error.skew === null ? fixed : { ...fixed, body: `rejected: ${error.message}` };
}

/** The reply for what a handler returned: a status, a response of any framework, or anything else. */
export function replyTo(answer: unknown, status = statusOf(answer)): Reply {
  // Fastify treats a returned error as a thrown one.
  if (answer instanceof Error) throw answer;
  if (/^(Async)?Generator$/.test(Object(answer)[Symbol.toStringTag])) {
    throw new ConfigError("the handler must not be a generator: its body would never run");
  }
  const failed = status !== undefined && status > 299;
  return { ...(failed ? reply("handler_failed", status) : reply("processed", 200)), answer };
}

export function statusOf(answer: unknown): number | undefined {
  const { statusCode, status, type } = Object(answer) as Record<string, unknown>;
  if (type === "error" && status === 0) return 500; // Response.error()
  // A handler may well end by returning a row count or an order whose status is "paid".
  return [answer, typeof statusCode === "string" ? Number(statusCode) : statusCode, status].find(isStatus);
}

function isStatus(value: unknown): value is number {
  return typeof value === "number" && Number.isInteger(value) && value >= 200 && value <= 599;
}
