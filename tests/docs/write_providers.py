"""Usage: write_providers.py WAXMARK. Rewrites the provider table from the core's data."""

import json
import subprocess
import sys

from pages import ROOT, rewrite

PAGE = ROOT / "docs/providers.md"
TESTED = "stripe github standard-webhooks svix slack shopify paddle square razorpay gocardless"
TESTED += " coinbase-commerce hubspot line mux workos"
EVIDENCE = dict.fromkeys(TESTED.split(), "vector, code") | {"pagerduty": "vector"}
EVIDENCE |= dict.fromkeys(["timestamped", "body-hmac"], "[contract](contract.md)")


def listed(value):
    return value if isinstance(value, list) else [value]


def row(scheme):
    rules = scheme["description"]
    place = rules.get("id", {})
    unsigned = rules.get("delivery", []) + ([] if scheme["signs_event_id"] else list(place.values()))
    timestamp = (
        "signed" if scheme["signs_timestamp"] else "**unsigned**" if scheme["has_timestamp"] else "none"
    )
    event_id = f"signed: `{listed(*place.values())[0]}`" if scheme["signs_event_id"] else "none"
    guards = ["the window"] * scheme["signs_timestamp"] + ["the store"] * (not unsigned)
    cells = [
        ", ".join(f"`{name}`" for name in [scheme["name"], *scheme["aliases"]]),
        f"`{listed(rules['signature']['header'])[0]}`",
        f"`{rules['signed']}`",
        timestamp,
        f"unsigned: `{unsigned[0]}`" if unsigned else event_id,
        " and ".join(guards) or "**nothing**",
        EVIDENCE.get(scheme["name"], "docs"),
    ]
    return f"| {' | '.join(cells)} |"


def providers_page(command):
    schemes = json.loads(subprocess.check_output([command, "schemes", "--json"]))
    head = "| Scheme | Signature header | Signed bytes | Timestamp | Event id | Stops a replay | Evidence |"
    return rewrite(PAGE, "make providers", "\n".join([head, "|---" * 7 + "|", *map(row, schemes)]))


if __name__ == "__main__":
    PAGE.write_text(providers_page(sys.argv[1]))
