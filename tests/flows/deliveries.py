"""Deliveries and record keys, worked out with the standard library alone."""

import hashlib
import hmac
import json

NOW = 1700000000
SECRETS = {"new": "whsec_flows_new", "old": "whsec_flows_old", "unknown": "whsec_flows_unknown"}


def delivery(payload, scheme="timestamped", secret="new", age=0):
    body, timestamp = json.dumps(payload), NOW - age

    def tag(message):
        return hmac.new(SECRETS[secret].encode(), message.encode(), "sha256").hexdigest()

    headers = {
        "timestamped": {"X-Webhook-Signature": f"t={timestamp},v1={tag(f'{timestamp}.{body}')}"},
        "body-hmac": {"X-Signature-SHA256": tag(body), "X-Timestamp": str(timestamp)},
    }
    return {"body": body, "headers": headers[scheme]}


def record_key(namespace, kind, value):
    """`kind` is "id", or "body" for an event that has none."""
    parts = [part.encode() for part in ("waxmark event key v1", kind, value)]
    digest = hashlib.sha256(b"".join(len(part).to_bytes(8, "big") + part for part in parts))
    return f"waxmark:v1:{namespace}:{digest.hexdigest()}"
