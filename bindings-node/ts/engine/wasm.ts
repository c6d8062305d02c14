import * as glue from "#glue";
import type { Engine, Frame, Held, Keyed } from "./contract.js";
import { withSecrets } from "./frames.js";

/**
 * Edge runtimes run finalizers late or never, so WASM memory holds only this many verifiers and signers.
 * Building one more frees the oldest, which is keyed again if it is ever used again.
 */
const MAX_RESIDENTS = 1024;
const residents: { evict(): void }[] = [];
let oldest = 0;

class Resident<T extends Keyed> implements Held<T> {
  readonly #Class: new (
    settings: Uint8Array,
  ) => T;
  readonly #settings: Frame[];
  #secrets: Frame[];
  #instance: T | undefined;

  constructor(Class: new (settings: Uint8Array) => T, settings: Frame[], secrets: Frame[]) {
    this.#Class = Class;
    this.#settings = settings;
    this.#secrets = detached(secrets);
    this.#admit();
  }

  get instance(): T {
    return this.#instance ?? this.#admit();
  }

  replaceSecrets(secrets: Frame[]): void {
    const { instance } = this;
    withSecrets(secrets, (packed) => instance.replaceSecrets(packed));
    this.#secrets = detached(secrets);
  }

  evict(): void {
    (this.#instance as T & { free(): void }).free();
    this.#instance = undefined;
  }

  #admit(): T {
    this.#instance = withSecrets([...this.#settings, ...this.#secrets], (packed) => new this.#Class(packed));
    residents[oldest]?.evict();
    residents[oldest] = this;
    oldest = (oldest + 1) % MAX_RESIDENTS;
    return this.#instance;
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
    exports: glue,
    hold: (Class, settings, secrets) => new Resident(Class, settings, secrets),
  };
}
