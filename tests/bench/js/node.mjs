// The addon beside its peers. Peers that hash text get the body already decoded, which favours them.

import { execFileSync } from "node:child_process";
import { createHmac, timingSafeEqual } from "node:crypto";
import * as octokit from "@octokit/webhooks-methods";
import { Webhook } from "standardwebhooks";
import Stripe from "stripe";
import { engine, Verifier } from "waxmark";
import { delivery, parseByHand, SECRET, TOLERANCE } from "./deliveries.mjs";
import { Figures, HEADERS, LARGEST } from "./harness.mjs";
import { repeat } from "./repeat.mjs";

const PACKAGES = {
  waxmark: "waxmark",
  stripe: "stripe",
  octokit: "@octokit/webhooks-methods",
  standardwebhooks: "standardwebhooks",
};

function byHand(body, headers) {
  const { timestamp, signatures } = parseByHand(headers["stripe-signature"]);
  const expected = createHmac("sha256", SECRET).update(`${timestamp}.`).update(body).digest();
  const matches = (tag) => tag.length === expected.length && timingSafeEqual(tag, expected);
  if (!signatures.some((text) => matches(Buffer.from(text, "hex")))) throw new Error("mismatch");
}

function contenders({ bytes, text, stripe, github, standard }, buildsEachTime) {
  const body = Buffer.from(bytes);
  const [verifier, webhook] = [new Verifier("stripe", SECRET), new Webhook(SECRET)];
  const { signature } = Stripe.webhooks;
  return {
    waxmark: () => (buildsEachTime ? new Verifier("stripe", SECRET) : verifier).verify(body, stripe),
    "by-hand": () => byHand(body, stripe),
    stripe: () => signature.verifyHeader(text, stripe["stripe-signature"], SECRET, TOLERANCE),
    octokit: () => octokit.verify(SECRET, text, github["x-hub-signature-256"]),
    standardwebhooks: () =>
      (buildsEachTime ? new Webhook(SECRET) : webhook).verify(text, standard, { jsonParse: false }),
  };
}

async function race(name, size, { only, forgeries = 0 } = {}) {
  const calls = contenders(await delivery(HEADERS, size, forgeries), name === "build-and-verify");
  const run = (contender, count) => repeat(calls[contender], count, forgeries === 0);
  await figures.race(name, size, only ?? Object.keys(calls), run, { rounds: 60, roundMs: 3 });
}

function inFreshProcess(source) {
  const options = { cwd: new URL(".", import.meta.url), stdio: "pipe" };
  return Number(execFileSync(process.execPath, ["--input-type=module", "--eval", source], options));
}

if (engine !== "native") throw new Error("the addon did not load");
const figures = new Figures("node");
for (const size of [1024, 20_480, 2 ** 20]) await race("verify", size);
await race("verify", LARGEST, { only: ["waxmark"] });
await race("build-and-verify", 1024);
for (const forgeries of [1, 32]) {
  await race(`forgery-${forgeries}`, 1024, { only: ["waxmark", "by-hand", "stripe"], forgeries });
}

for (const [contender, name] of Object.entries(PACKAGES)) {
  const source = `const start = performance.now(); await import("${name}"); console.log(performance.now() - start);`;
  figures.add(
    "import",
    0,
    contender,
    Math.min(...Array.from({ length: 5 }, () => inFreshProcess(source))),
    "ms",
  );
}

const growth = inFreshProcess(`import "./peak-growth.mjs";`);
figures.add("memory-growth", LARGEST, "waxmark", growth, "KiB");
figures.save();
