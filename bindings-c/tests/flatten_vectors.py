"""Prints the vectors as the fields that conformance.c reads, so that it needs no JSON library.

A field is its length, a colon and its bytes. A length of -1 is null. A list starts with its count.
"""

import base64
import json
import math
import os
import sys
from pathlib import Path

VECTORS = Path(os.environ.get("WAXMARK_VECTORS") or Path(__file__).parents[2] / "tests/vectors")
FILES = {"verify": "verify-*.json", "sign": "sign-*.json", "diagnose": "diagnosis.json"}
ACCEPTED = ("secret_id", "timestamp", "timestamp_signed", "event_id", "event_key")


def field(value):
    if value is None:
        return b"-1:"
    if isinstance(value, list):
        return field(len(value)) + b"".join(map(field, value))
    if isinstance(value, tuple):
        return b"".join(map(field, value))
    if isinstance(value, dict):
        value = json.dumps(value)
    if isinstance(value, int | float):
        value = str(math.floor(value))
    data = value.encode() if isinstance(value, str) else value
    return b"%d:%s" % (len(data), data)


def expectation(kind, expect):
    result = expect.get("result", "ok")
    if result == "config_error":
        return result, [expect.get("message", "")]
    if kind == "published":
        return result, []
    if kind == "diagnose":
        return result, [f"{found['code']} {found['proven']:d}" for found in expect["findings"]]
    if kind == "sign":
        return result, [f"{name}: {value}" for name, value in expect["headers"].items()]
    return result, [expect.get(name) for name in (ACCEPTED if result == "ok" else ["skew"])]


def flatten(kind, case, body):
    options = case.get("options", {})
    return (
        (kind, case["name"], case["scheme"]),
        [(secret["value"], secret.get("id"), secret.get("expires_at")) for secret in case["secrets"]],
        tuple(options.get(name) for name in ("tolerance", "max_body_size", "header")),
        tuple(case.get(name) for name in ("now", "url", "method", "id")),
        body,
        [tuple(header) for header in case.get("headers", [])],
        expectation(kind, case["expect"]),
    )


def published(path):
    for delivery in json.loads(Path(path).read_bytes()):
        body = base64.b64decode(delivery["body_b64"])
        changed = bytes([body[0] ^ 1]) + body[1:] if body else b"x"
        case = delivery | {"name": delivery["scheme"], "secrets": [{"value": delivery["secret"]}]}
        case["headers"] = delivery["headers"].items()
        yield flatten("published", case | {"expect": {}}, body)
        yield flatten("published", case | {"expect": {"result": "signature_mismatch"}}, changed)


def cases():
    for kind, pattern in FILES.items():
        for path in sorted(VECTORS.glob(pattern)):
            for case in json.loads(path.read_bytes()):
                yield flatten(kind, case, base64.b64decode(case["body_b64"]))
    if extra := os.environ.get("WAXMARK_EXTRA_VECTORS"):
        yield from published(extra)


sys.stdout.buffer.writelines(map(field, cases()))
