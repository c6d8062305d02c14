import * as waxmark from "waxmark-wasm";
import { runSteps } from "./scenario.js";

export default {
  async fetch(request, env) {
    const { steps, ...setting } = await request.json();
    await runSteps({ ...setting, waxmark, store: new waxmark.SqlStore(env.DB) }, steps);
    return Response.json(null);
  },
};
