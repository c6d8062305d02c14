// Runs vectors against a package. It uses nothing of Node's, so that it also runs in workerd.

const bytesOf = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

function prepare(Class, { scheme, secrets, options, now, url, method, body_b64 }) {
  const { max_body_size: maxBodySize, ...rest } = options ?? {};
  const list = secrets.map(({ value, id, expires_at }) => ({ value, id, expiresAt: expires_at }));
  const instance = new Class(scheme, list, maxBodySize === undefined ? rest : { ...rest, maxBodySize });
  return [instance, bytesOf(body_b64), { now, url, method }];
}

const RUNNERS = {
  verify({ Verifier }, vector) {
    const [verifier, body, options] = prepare(Verifier, vector);
    const verified = verifier.verify(body, vector.headers, options);
    return {
      result: "ok",
      secret_id: verified.secretId,
      timestamp: verified.timestamp,
      timestamp_signed: verified.timestampSigned,
      skew: verified.skew,
      event_id: verified.eventId,
      event_key: verified.eventKey,
    };
  },
  sign({ Signer }, vector) {
    const [signer, body, options] = prepare(Signer, vector);
    return {
      result: "ok",
      headers: signer.sign(body, { ...options, id: vector.id, headers: vector.headers }),
    };
  },
  diagnosis({ Verifier }, vector) {
    const [verifier, body, options] = prepare(Verifier, vector);
    const findings = verifier.diagnose(body, vector.headers, options);
    return { findings: findings.map(({ code, proven }) => ({ code, proven })) };
  },
};

function outcomeOf(waxmark, vector) {
  try {
    return RUNNERS[vector.kind](waxmark, vector);
  } catch (error) {
    if (error instanceof waxmark.ConfigError) return { result: "config_error", message: error.message };
    if (!(error instanceof waxmark.VerificationError)) return { result: String(error) };
    return { result: error.code, skew: error.skew, secret_id: error.secretId };
  }
}

function canonical(value) {
  const sorted = (_, part) => (part?.constructor === Object ? Object.entries(part).sort() : part);
  return JSON.stringify(value, sorted);
}

/** Gives a line for each vector that fails. */
export function failuresOf(waxmark, vectors) {
  return vectors.flatMap((vector) => {
    const actual = outcomeOf(waxmark, vector);
    const holds = ([name, expected]) =>
      name === "message"
        ? actual.message?.includes(expected)
        : canonical(actual[name]) === canonical(expected);
    if (Object.entries(vector.expect).every(holds)) return [];
    return [`${vector.name}: expected ${JSON.stringify(vector.expect)}, got ${JSON.stringify(actual)}`];
  });
}
