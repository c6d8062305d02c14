// Next.js and Vercel's edge runtime load WASM only through this suffix.

import { wasmEngine } from "../wasm.js";
import compiled from "./waxmark.wasm?module";

export const active = wasmEngine(compiled);
