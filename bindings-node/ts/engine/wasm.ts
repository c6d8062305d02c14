import * as glue from "#glue";
import type { Engine, Frame, Handle, Held } from "./contract.js";
import { withSecrets } from "./frames.js";

/**
 * Edge runtimes run finalizers late or never, so WASM memory holds only this many verifiers and signers.
 * Building one more frees the oldest, which is keyed again if it is ever used again.
 */
const MAX_RESIDENTS = 1024;
const residents: Resident[] = [];
let oldest = 0;

class Resident implements Held {
  readonly #build: (settings: Uint8Array) => Handle;
  readonly #settings: Frame[];
  #secrets: Frame[];
  #handle: Handle | undefined;

  constructor(build: (settings: Uint8Array) => Handle, settings: Frame[], secrets: Frame[]) {
    this.#build = build;
    this.#settings = settings;
    this.#secrets = detached(secrets);
    this.#admit();
  }

  get handle(): Handle {
    return this.#handle ?? this.#admit();
  }

  replaceSecrets(secrets: Frame[]): void {
    const { handle } = this;
    withSecrets(secrets, (packed) => glue.replaceSecrets(handle, packed));
    this.#secrets = detached(secrets);
  }

  #admit(): Handle {
    this.#handle = withSecrets(this.#settings.concat(this.#secrets), this.#build);
    const evicted = residents[oldest];
    if (evicted !== undefined) {
      glue.free(evicted.handle);
      evicted.#handle = undefined;
    }
    residents[oldest] = this;
    oldest = (oldest + 1) % MAX_RESIDENTS;
    return this.#handle;
  }
}

/** Callers may wipe or reuse the bytes of a secret once they have passed it. */
function detached(secrets: Frame[]): Frame[] {
  return secrets.map((frame) => (typeof frame === "object" ? new Uint8Array(frame) : frame));
}

export function wasmEngine(module: WebAssembly.Module): Engine {
  glue.initSync({ module });
  return {
    name: "wasm",
    // A bundler turns a namespace into getters, which would run on every call.
    exports: { ...glue },
    hold: (build, settings, secrets) => new Resident(build, settings, secrets),
  };
}
