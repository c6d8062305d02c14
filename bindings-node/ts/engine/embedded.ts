import { fromBase64 } from "../bytes.js";
import type { Engine } from "./contract.js";
import { wasmEngine } from "./wasm.js";

declare function require(path: string): string;

/** The module travels as JavaScript, so that no bundler leaves it behind. It is read only when needed. */
export function embeddedEngine(): Engine {
  return wasmEngine(new WebAssembly.Module(fromBase64(require("./wasm-base64.cjs"))));
}
