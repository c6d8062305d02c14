// Prints the KiB by which the process's peak grows while it verifies the largest body. It needs Linux.

import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { Verifier } from "waxmark";

const peak = () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]);
const verifier = new Verifier("github", "secret");

function growthFor(body) {
  const signature = `sha256=${createHmac("sha256", "secret").update(body).digest("hex")}`;
  const before = peak();
  verifier.verify(body, { "x-hub-signature-256": signature });
  return peak() - before;
}

// The first call loads code.
growthFor(Buffer.alloc(1));
console.log(growthFor(Buffer.alloc(verifier.maxBodySize, "x")));
