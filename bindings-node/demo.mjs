// Usage: node demo.mjs waxmark|waxmark-wasm

const { Signer, VerificationError, Verifier, engine, generateSecret } = await import(process.argv[2]);

const [next, old] = [generateSecret(), generateSecret()];
const now = Date.now() / 1000;
const body = '{"event_id": "evt_1", "amount": 4200}';
const verifier = new Verifier("timestamped", [
  { value: next, id: "new" },
  { value: old, id: "old", expiresAt: now + 86_400 },
]);

function deliver(label, secret, sentAt) {
  const headers = new Signer("timestamped", secret).sign(body, { now: sentAt });
  try {
    const { eventId, secretId } = verifier.verify(body, headers, { now });
    console.log(`  ${label}: accepted ${eventId} on secret ${secretId}`);
  } catch (error) {
    if (!(error instanceof VerificationError)) throw error;
    console.log(`  ${label}: refused, ${error.code}: ${error.message}`);
  }
}

console.log(engine === "native" ? "Node" : "WASM");
deliver("genuine", next, now);
deliver("rotation", old, now);
deliver("forged", generateSecret(), now);
deliver("stale", next, now - 3600);
