import type { Handler, Receiver } from "../receiver.js";
import type { Verifier } from "../verifier.js";

/** A receiver, or a bare verifier for those who de-duplicate elsewhere. */
export type Target<Context extends unknown[]> = Receiver<Context> | Receiver | Verifier;

export interface AdapterOptions<Context extends unknown[]> {
  /** The public URL as the sender has it, or a function of the request. Schemes that sign it need it. */
  url?: string | URL | ((...context: Context) => string | URL) | undefined;
  /** Goes with a bare verifier. */
  handler?: Handler<Context> | undefined;
}

/** The part of Node's `Readable` that adapters use. */
export interface NodeStream {
  readonly readableDidRead: boolean;
  readonly readableEnded: boolean;
  iterator(options: { destroyOnReturn: boolean }): AsyncIterable<unknown>;
}

export type HeaderObject = Record<string, string | string[] | undefined>;
