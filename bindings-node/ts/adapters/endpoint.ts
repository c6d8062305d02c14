// What every adapter shares: a receiver or a bare verifier behind one call, and a bounded read.

import { checkFunction, checkOptions } from "../arguments.js";
import type { Body } from "../bytes.js";
import { ConfigError } from "../errors.js";
import type { HeadersInput } from "../headers.js";
import { type Handler, Receiver } from "../receiver.js";
import { type Reply, rejection, replyTo } from "../reply.js";
import type { Verified } from "../verified.js";
import { Verifier } from "../verifier.js";
import type { AdapterOptions, Target } from "./types.js";

/** Stands for a body that was not read to its end, because it is past the limit. */
class Oversized {
  readonly size: number;

  constructor(size: number) {
    this.size = size;
  }
}

export interface Incoming {
  body: Body | Oversized;
  headers: HeadersInput;
  method: string | undefined;
}

export class Endpoint<Context extends unknown[]> {
  readonly #verifier: Verifier;
  readonly #maxBodySize: number;
  readonly #url: AdapterOptions<Context>["url"];
  readonly #run: Receiver<Context>["run"];

  constructor(target: Target<Context>, options: AdapterOptions<Context>) {
    checkOptions(options, ["url", "handler"]);
    if (target instanceof Receiver) {
      if (options.handler) throw new ConfigError("a Receiver has its own handler: leave the option out");
      this.#verifier = target.verifier;
      this.#run = (...call) => (target as Receiver<Context>).run(...call);
    } else if (target instanceof Verifier) {
      checkFunction(options.handler, "with a bare Verifier, the handler option");
      this.#verifier = target;
      this.#run = withoutStore(options.handler as Handler<Context>);
    } else throw new TypeError("an adapter takes a Receiver, or a Verifier and a handler option");

    // The request's own URL will not do: a proxy changes it, and its Host header is the client's to choose.
    if (this.#verifier.signsUrl && !options.url) {
      const { scheme } = this.#verifier;
      throw new ConfigError(
        `the ${scheme} scheme signs the URL: set the url option to the one you registered`,
      );
    }
    this.#url = options.url;
    this.#maxBodySize = this.#verifier.maxBodySize;
  }

  /** Reads a stream, but stops as soon as its declared or its real size passes the limit. */
  async read(open: () => AsyncIterable<unknown>, contentLength: unknown): Promise<Uint8Array | Oversized> {
    if (Number(contentLength) > this.#maxBodySize) return new Oversized(Number(contentLength));
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of open()) {
      if (!ArrayBuffer.isView(chunk)) {
        throw new ConfigError(
          "the request's stream gives text, not raw bytes: do not call setEncoding on it",
        );
      }
      size += chunk.byteLength;
      if (size > this.#maxBodySize) return new Oversized(size);
      chunks.push(chunk as Uint8Array);
    }
    const body = new Uint8Array(size);
    let offset = 0;
    for (const chunk of chunks) {
      body.set(chunk, offset);
      offset += chunk.length;
    }
    return body;
  }

  receive({ body, headers, method }: Incoming, context: Context, judge = replyTo): Promise<Reply> {
    const verify = () => {
      if (body instanceof Oversized) this.#verifier.checkBodySize(body.size);
      const url = typeof this.#url === "function" ? this.#url(...context) : this.#url;
      return this.#verifier.verify(body as Body, headers, { url, method });
    };
    return this.#run(verify, context, judge);
  }
}

function withoutStore<Context extends unknown[]>(handler: Handler<Context>): Receiver<Context>["run"] {
  return async (verify, context, judge) => {
    let verified: Verified;
    try {
      verified = verify();
    } catch (error) {
      return rejection(error);
    }
    return judge(await handler(verified, ...context));
  };
}

export function bodyConsumed(fix: string): ConfigError {
  return new ConfigError(`the request's raw body was read before Waxmark could verify it: ${fix}`);
}
