// What the N-API addon and the WASM module both provide, through bridge/src/lib.rs.
// A list in brackets is packed by frames.ts. A mistake in the configuration is thrown as a bare string.
// In a list of strings, "" stands for false or for no value.

/** What `verify` and `checkBodySize` give for a refusal. `takeRefusal` then has the reason. */
export const REFUSED = -(2 ** 31);
export const INDEX_BITS = 8;

export interface Keyed {
  /** Takes [value, id, expiry] for each secret. */
  replaceSecrets(secrets: Uint8Array): void;
}

export interface EngineVerifier extends Keyed {
  /** Takes [url, method, name, value, name, value, …]. Gives `skew << INDEX_BITS | secret's index`. */
  verify(body: Uint8Array, request: Uint8Array, now: number): number;
  checkBodySize(size: number): number;
  /** Four lines: code, skew, secret's index, message. */
  takeRefusal(): string;
  /** Takes what `verify` does. Gives code, message and proven for each finding. */
  diagnose(body: Uint8Array, request: Uint8Array, now: number): string[];
  /** These two take [name, value, name, value, …]. */
  eventId(body: Uint8Array, headers: Uint8Array): string | null | undefined;
  eventKey(body: Uint8Array, headers: Uint8Array): string;
  /** The tolerance and the largest body. */
  limits(): string[];
  /** The scheme's name, has a timestamp, signs it, signs the URL, then the names of its headers. */
  describe(): string[];
}

export interface EngineSigner extends Keyed {
  /** Takes [url, method, id, name, value, …]. Gives a name and a value for each header. */
  sign(body: Uint8Array, request: Uint8Array, now: number): string[];
}

export interface Exports {
  /** Takes [scheme, header, tolerance, largest body, ids required], then the secrets. */
  Verifier: new (
    settings: Uint8Array,
  ) => EngineVerifier;
  /** Takes [scheme, header], then the secrets. */
  Signer: new (
    settings: Uint8Array,
  ) => EngineSigner;
  /** The release's version, then the name of every built-in scheme. */
  about(): string[];
  eventKey(id: string): string;
  generateSecret(): string;
}

export type Frame = string | number | Uint8Array | undefined;

/** An engine's object. Read `instance` afresh for each call, since the engine may have rebuilt it. */
export interface Held<T> {
  readonly instance: T;
  replaceSecrets(secrets: Frame[]): void;
}

export interface Engine {
  readonly name: "native" | "wasm";
  readonly exports: Exports;
  /** Builds an object, whose memory the engine then answers for. */
  hold<T extends Keyed>(Class: new (settings: Uint8Array) => T, settings: Frame[], secrets: Frame[]): Held<T>;
}
