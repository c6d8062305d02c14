// Next.js and Vercel's edge runtime load WASM only through this suffix.

import { wasmEngine } from "../wasm.js";
import compiled from "./waxmark.wasm?module";

// Next.js compiles the module outside its sandbox, and the glue knows a module only by `instanceof`.
export const active = wasmEngine(Object.setPrototypeOf(compiled, WebAssembly.Module.prototype));
