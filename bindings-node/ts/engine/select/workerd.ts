// workerd forbids compiling WASM from bytes, so the module is imported.

import { wasmEngine } from "../wasm.js";
import compiled from "./waxmark.wasm";

export const active = wasmEngine(compiled);
