import { type CallOptions, checkFunction, checkOptions, optionalNumber, optionalText } from "./arguments.js";
import type { Body } from "./bytes.js";
import { ConfigError } from "./errors.js";
import type { HeadersInput } from "./headers.js";
import { eventKey } from "./library.js";
import { notify, type OutcomeEvent } from "./observer.js";
import { type Reply, rejection, reply, replyTo } from "./reply.js";
import type { Claim, Store } from "./stores/store.js";
import type { Verified } from "./verified.js";
import { Verifier } from "./verifier.js";

/** It has failed if it throws, or gives a status or a response outside 2xx. Adapters pass the `context`. */
export type Handler<Context extends unknown[] = []> = (verified: Verified, ...context: Context) => unknown;

export interface ReceiverOptions {
  store: Store;
  /** One for each endpoint or tenant, so that they do not swallow each other's events. */
  namespace: string;
  /** The seconds for which a claim holds. Make it longer than the handler can run. The default is 60. */
  lease?: number | undefined;
  /** Seconds, or null for good. The default is 7 days if the scheme signs its timestamp, else for good. */
  retention?: number | null | undefined;
  /** Gives your own id for an event, or nothing to use the delivery's. */
  key?: ((verified: Verified) => string | number | null | undefined) | undefined;
}

const DEFAULT_LEASE = 60;
const DEFAULT_RETENTION = 7 * 24 * 3600;
/** A hundred years, which every store can hold in milliseconds. */
const MAX_SECONDS = 100 * 365 * 24 * 3600;

/** Verifies a delivery, then runs the handler once for each event. */
export class Receiver<Context extends unknown[] = []> {
  readonly verifier: Verifier;
  readonly namespace: string;
  readonly lease: number;
  readonly retention: number | null;
  readonly #handler: Handler<Context>;
  readonly #store: Store;
  readonly #key: ReceiverOptions["key"];

  constructor(verifier: Verifier, handler: Handler<Context>, options: ReceiverOptions) {
    if (!(verifier instanceof Verifier)) throw new TypeError("verifier must be a Verifier");
    checkFunction(handler, "handler");
    checkOptions(options, ["store", "namespace", "lease", "retention", "key"]);
    const { store, lease, retention = verifier.signsTimestamp ? DEFAULT_RETENTION : null, key } = options;
    if (store == null) throw new ConfigError("store is required: pass a RedisStore, SqlStore or MemoryStore");
    for (const method of ["claim", "complete", "release"] as const) {
      checkFunction(store[method], `store.${method}`);
    }
    if (key != null) checkFunction(key, "key");
    this.verifier = verifier;
    this.namespace = optionalText(options.namespace, "namespace") ?? "";
    if (this.namespace.trim() === "" || this.namespace.includes("\0")) {
      throw new ConfigError("namespace is required, and must not hold a NUL: name the endpoint or tenant");
    }
    this.lease = duration(lease ?? DEFAULT_LEASE, "lease");
    this.retention = retention === null ? null : duration(retention, "retention");
    this.#handler = handler;
    this.#store = store;
    this.#key = key;
  }

  /** What the handler throws comes out of this call, once the claim is released. */
  receive(body: Body, headers: HeadersInput, options?: CallOptions, ...context: Context): Promise<Reply> {
    return this.run(() => this.verifier.verify(body, headers, options), context, replyTo);
  }

  /** @internal Adapters also refuse a body by its size, and know where their framework keeps a status. */
  async run(verify: () => Verified, context: Context, judge: (answer: unknown) => Reply): Promise<Reply> {
    let verified: Verified;
    try {
      verified = verify();
    } catch (error) {
      return this.#reported(rejection(error));
    }

    const key = `waxmark:v1:${this.namespace}:${this.#eventKey(verified)}`;
    const token = crypto.randomUUID().replaceAll("-", "");
    const refusal = await this.#claim(key, token);
    if (refusal !== undefined) return this.#reported(refusal);

    let result: Reply;
    try {
      result = judge(await this.#handler(verified, ...context));
    } catch (error) {
      await this.#settle("release_failed", () => this.#store.release(key, token));
      this.#report("handler_failed", error);
      throw error;
    }
    const error = await (result.outcome === "processed"
      ? this.#settle("complete_failed", () => this.#store.complete(key, token, this.retention))
      : this.#settle("release_failed", () => this.#store.release(key, token)));
    this.#report(result.outcome, null);
    return { ...result, error };
  }

  #eventKey(verified: Verified): string {
    const id = this.#key?.(verified) ?? "";
    if (typeof id !== "string" && !Number.isSafeInteger(id)) {
      throw new TypeError("key must return a string, a safe integer or nothing, and cannot be async");
    }
    return id === "" ? verified.eventKey : eventKey(String(id));
  }

  /** The reply to give instead of running the handler, unless the claim is won. */
  async #claim(key: string, token: string): Promise<Reply | undefined> {
    let claim: Claim;
    try {
      claim = await this.#store.claim(key, token, this.lease);
    } catch (error) {
      return reply("store_unavailable", 503, error);
    }
    if (claim === "claimed") return undefined;
    if (claim === "done") return reply("duplicate", 200);
    if (claim !== "in_progress")
      throw new TypeError('store.claim must give "claimed", "in_progress" or "done"');
    const busy = reply("in_progress", 409);
    busy.headers["Retry-After"] = String(Math.ceil(this.lease));
    return busy;
  }

  /** Gives the store's error, if any. The handler has run, so that error must not replace its result. */
  async #settle(failure: OutcomeEvent["code"], call: () => unknown): Promise<unknown> {
    try {
      await call();
      return null;
    } catch (error) {
      this.#report(failure, error);
      return error;
    }
  }

  #reported(result: Reply): Reply {
    this.#report(result.outcome, result.error);
    return result;
  }

  #report(code: OutcomeEvent["code"], error: unknown): void {
    const { observer, scheme } = this.verifier;
    if (observer === undefined) return;
    const { namespace } = this;
    notify(observer, { kind: "outcome", scheme, code, secretId: null, skew: null, namespace, error });
  }
}

function duration(value: unknown, name: string): number {
  const seconds = optionalNumber(value, name) ?? 0;
  if (seconds > 0 && seconds <= MAX_SECONDS) return seconds;
  throw new ConfigError(`${name} must be a positive number of seconds, and at most a hundred years`);
}
