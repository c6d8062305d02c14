"""Starts each fuzz target's corpus from the conformance vectors."""

import base64
import json
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
SCHEMES = json.loads((ROOT / "core/src/scheme/builtin.json").read_text())
NAMES = [scheme["name"] for scheme in SCHEMES]


def seeds(case):
    body, headers = base64.b64decode(case["body_b64"])[:2000], case["headers"]
    number = NAMES.index(case["scheme"]) if case["scheme"] in NAMES else 0
    head = "".join(f"{name}: {value}\r\n" for name, value in [*headers, ("Transfer-Encoding", "chunked")])
    return {
        "headers": bytes([number]) + "\x01".join(value[:3000] for _, value in headers).encode(),
        "secret": "".join(secret["value"] for secret in case["secrets"][:1]).encode(),
        "event_id": body,
        "description": json.dumps(
            SCHEMES[number] if isinstance(case["scheme"], str) else case["scheme"]
        ).encode(),
        "diagnosis": body,
        "capture": b"POST / HTTP/1.1\r\nHost: a\r\n%b\r\n%x\r\n%b\r\n0\r\n"
        % (head[-3000:].encode(), len(body), body),
    }


target, corpus = sys.argv[1], Path(sys.argv[2])
corpus.mkdir(parents=True, exist_ok=True)
cases = [case for path in (ROOT / "tests/vectors").glob("*.json") for case in json.loads(path.read_text())]
for number, seed in enumerate(sorted({seeds(case)[target] for case in cases})):
    (corpus / f"seed-{number}").write_bytes(seed)
