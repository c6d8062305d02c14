// The WASM engine in real workerd, beside WebCrypto and its peers.

import { ask, bundleWorker, startWorkerd } from "../../../bindings-node/tests/support/workerd.js";
import { Figures, HEADERS, LARGEST } from "./harness.mjs";

const figures = new Figures("workerd");
const workerd = startWorkerd(bundleWorker(new URL("worker.mjs", import.meta.url)));

async function race(name, size, { only, forgeries = 0, rounds = 10 } = {}) {
  const prepare = { headers: HEADERS, size, forgeries, buildsEachTime: name === "build-and-verify" };
  const all = await ask(workerd, { prepare });
  const run = (contender, count) => ask(workerd, { contender, count, shouldAccept: forgeries === 0 });
  await figures.race(name, size, only ?? all, run, { rounds, roundMs: 16 });
}

try {
  const webCrypto = ["waxmark", "webcrypto-import", "webcrypto-kept"];
  await race("verify", 1024, { rounds: 30 });
  for (const size of [2048, 4096, 8192]) await race("verify", size, { only: webCrypto });
  for (const size of [20_480, 2 ** 20]) await race("verify", size);
  await race("verify", LARGEST, { only: ["waxmark"], rounds: 5 });
  await race("build-and-verify", 1024, {
    only: ["waxmark", "webcrypto-import", "stripe", "standardwebhooks"],
  });
  for (const forgeries of [1, 32]) {
    await race(`forgery-${forgeries}`, 1024, { only: ["waxmark", "webcrypto-import", "stripe"], forgeries });
  }
  figures.save();
} finally {
  await workerd.dispose();
}
