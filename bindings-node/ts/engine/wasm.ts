import * as glue from "#glue";
import type { Engine } from "./contract.js";

export function wasmEngine(module: WebAssembly.Module): Engine {
  glue.initSync({ module });
  // A bundler turns a namespace into getters, which would run on every call.
  return { name: "wasm", exports: { ...glue } };
}
