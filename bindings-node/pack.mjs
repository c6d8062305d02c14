// Lays out both npm packages under build/npm, from the engines and the declarations that make put there.
// Usage: node bindings-node/pack.mjs VERSION

import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const BUILT = "build/npm";
const WASM = `${BUILT}/waxmark.wasm`;
const { scripts, devDependencies, ...manifest } = JSON.parse(readFileSync("package.json", "utf8"));

function bundle(engine, outfile, settings) {
  buildSync({
    entryPoints: ["bindings-node/ts/index.ts"],
    outfile,
    bundle: true,
    target: "es2022",
    alias: { "#engine": `./bindings-node/ts/engine/select/${engine}.ts` },
    external: ["./waxmark.wasm", "./waxmark.wasm?module", "./wasm-base64.cjs"],
    logLevel: "warning",
    ...settings,
  });
}

function layOut(name, serverEngine) {
  const folder = `${BUILT}/${name}`;
  const lib = `${folder}/lib`;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(lib, { recursive: true });

  // `import` goes through the CommonJS build, so that a process has one copy of each class.
  bundle(serverEngine, `${lib}/index.cjs`, { format: "cjs", platform: "node" });
  writeFileSync(`${lib}/index.mjs`, 'export * from "./index.cjs";\n');
  writeFileSync(`${lib}/wasm-base64.cjs`, `module.exports = "${readFileSync(WASM, "base64")}";\n`);
  for (const runtime of ["workerd", "edge-light"])
    bundle(runtime, `${lib}/${runtime}.mjs`, { format: "esm" });
  cpSync(WASM, `${lib}/waxmark.wasm`);

  cpSync(`${BUILT}/types`, `${lib}/types`, { recursive: true });
  for (const suffix of ["cts", "mts"])
    writeFileSync(`${lib}/index.d.${suffix}`, 'export * from "./types/index.js";\n');

  cpSync("LICENSE", `${folder}/LICENSE`);
  cpSync("docs/javascript.md", `${folder}/README.md`);
  const stamped = { ...manifest, name, version: process.argv[2] };
  writeFileSync(`${folder}/package.json`, `${JSON.stringify(stamped, null, 2)}\n`);
  return lib;
}

layOut("waxmark-wasm", "wasm-only");
cpSync(`${BUILT}/addons`, layOut("waxmark", "native-first"), { recursive: true });
