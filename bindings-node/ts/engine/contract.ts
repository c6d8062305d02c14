// What the N-API addon and the WASM module both provide, through bridge/src/lib.rs.
// A list in brackets is packed by frames.ts. A mistake in the configuration is thrown as a bare string.
// In a list of strings, "" stands for false or for no value.

/** What `verify` and `checkBodySize` give for a refusal. `takeRefusal` then has the reason. */
export const REFUSED = -(2 ** 31);
export const INDEX_BITS = 8;

/** Names a verifier or a signer inside the engine. */
export type Handle = number;

export interface Exports {
  /** Takes [scheme, header, tolerance, largest body, ids required], then the secrets. */
  newVerifier(settings: Uint8Array): Handle;
  /** Takes [scheme, header], then the secrets. */
  newSigner(settings: Uint8Array): Handle;
  /** Takes [value, id, expiry] for each secret. */
  replaceSecrets(handle: Handle, secrets: Uint8Array): void;
  free(handle: Handle): void;

  /** Takes [url, method, name, value, name, value, …]. Gives `skew << INDEX_BITS | secret's index`. */
  verify(verifier: Handle, body: Uint8Array, request: Uint8Array, now: number): number;
  checkBodySize(verifier: Handle, size: number): number;
  /** Four lines: code, skew, secret's index, message. */
  takeRefusal(verifier: Handle): string;
  /** Takes what `verify` does. Gives code, message and proven for each finding. */
  diagnose(verifier: Handle, body: Uint8Array, request: Uint8Array, now: number): string[];
  /** These two take [name, value, name, value, …]. */
  eventId(verifier: Handle, body: Uint8Array, headers: Uint8Array): string | null | undefined;
  eventKey(verifier: Handle, body: Uint8Array, headers: Uint8Array): string;
  /** The tolerance and the largest body. */
  limits(verifier: Handle): string[];
  /** The scheme's name, has a timestamp, signs it, signs the URL, then the names of its headers. */
  describe(verifier: Handle): string[];
  /** Takes [url, method, id, name, value, …]. Gives a name and a value for each header. */
  sign(signer: Handle, body: Uint8Array, request: Uint8Array, now: number): string[];

  /** The release's version, then the name of every built-in scheme. */
  about(): string[];
  keyOfId(id: string): string;
  generateSecret(): string;
}

export type Frame = string | number | Uint8Array | undefined;

export interface Engine {
  readonly name: "native" | "wasm";
  readonly exports: Exports;
}
