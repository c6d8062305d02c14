import { embeddedEngine } from "../embedded.js";

export const active = embeddedEngine();
