import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

export function readVectors(folder = process.env.WAXMARK_VECTORS || "tests/vectors") {
  return readdirSync(folder).flatMap((file) => {
    const kind = /^(verify(?=-)|sign(?=-)|diagnosis(?=\.)).*\.json$/.exec(file)?.[1];
    return kind ? readJson(join(folder, file)).map((vector) => ({ ...vector, kind })) : [];
  });
}

/** Each published delivery must be accepted, and refused once a byte of its body is changed. */
export function readPublished(path = process.env.WAXMARK_EXTRA_VECTORS) {
  return (path ? readJson(path) : []).flatMap(({ secret, ...delivery }, index) => {
    const name = `published delivery ${index} (${delivery.scheme})`;
    const vector = { ...delivery, name, kind: "verify", secrets: [{ value: secret }] };
    const changed = Buffer.from(delivery.body_b64, "base64");
    changed[0] ^= 1;
    return [
      { ...vector, expect: { result: "ok" } },
      { ...vector, body_b64: changed.toString("base64"), expect: { result: "signature_mismatch" } },
    ];
  });
}
