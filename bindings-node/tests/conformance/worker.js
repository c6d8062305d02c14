import * as waxmark from "waxmark-wasm";
import { failuresOf } from "./check.js";

export default {
  fetch: async (request) => Response.json(failuresOf(waxmark, await request.json())),
};
