import { active } from "#engine";
import { type CallOptions, checkOptions, nowOf, optionalText, urlAndMethod } from "./arguments.js";
import { type Body, bodyBytes } from "./bytes.js";
import { fromEngine, pack } from "./engine/frames.js";
import { Held } from "./engine/held.js";
import { addHeaders, type HeadersInput, pairsOf } from "./headers.js";
import { type SchemeInput, schemeText } from "./scheme.js";
import { readSecrets, type Secrets } from "./secret.js";

export interface SignerOptions {
  /** Replaces the name of the signature header. */
  header?: string | undefined;
}

export interface SignOptions extends CallOptions {
  /** The value of the scheme's id header. Keep it the same on every retry. */
  id?: string | null | undefined;
  /** A custom scheme's other signed headers. The caller sends these itself. */
  headers?: HeadersInput | undefined;
}

/** Makes the headers that authenticate a delivery. */
export class Signer {
  readonly #held: Held;

  constructor(scheme: SchemeInput, secrets: Secrets, options: SignerOptions = {}) {
    checkOptions(options, ["header"]);
    const settings = [schemeText(scheme), optionalText(options.header, "header")];
    this.#held = new Held(active.exports.newSigner, settings, readSecrets(secrets).frames);
  }

  /** The headers to send with `body`. */
  sign(body: Body, options: SignOptions = {}): Record<string, string> {
    checkOptions(options, ["now", "id", "url", "method", "headers"]);
    const bytes = bodyBytes(body);
    const request = addHeaders(
      [...urlAndMethod(options), optionalText(options.id, "id")],
      options.headers ?? {},
    );
    const now = nowOf(options);
    try {
      return Object.fromEntries(pairsOf(active.exports.sign(this.#held.handle, bytes, pack(request), now)));
    } catch (thrown) {
      throw fromEngine(thrown);
    }
  }

  /** Replaces every secret at once. If one is wrong, the old ones stay in use. */
  replaceSecrets(secrets: Secrets): void {
    this.#held.replaceSecrets(readSecrets(secrets).frames);
  }
}
