import { embeddedEngine } from "../embedded.js";
import { nativeEngine } from "../native.js";

export const active = nativeEngine() ?? embeddedEngine();
