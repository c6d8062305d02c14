import assert from "node:assert/strict";
import { describe } from "node:test";
import * as native from "waxmark";
import * as wasm from "waxmark-wasm";

assert.deepEqual([native.engine, wasm.engine], ["native", "wasm"]);

/** Defines the same tests for each engine. */
export function onEachEngine(define) {
  describe("native", () => define(native, "waxmark"));
  describe("wasm", () => define(wasm, "waxmark-wasm"));
}
