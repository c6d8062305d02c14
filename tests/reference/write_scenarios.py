"""Prints tests/flows/scenarios.json. What each step must do is stated here, never taken from Waxmark."""

import json
import math

from delivery import NOW
from signer import SCHEMES, event_key, headers_for

ABOUT = [
    "The receiver's flow, for every store in every language. Written by `make vectors`.",
    "Start a run on an empty store. No two scenarios share a record, so they may run in any order.",
    "Run a scenario's steps in order. A step is {wait: seconds}, a real sleep, or a delivery:",
    "1. Build a new Verifier from `secrets` and step.verifier, with an observer that notes its events.",
    "2. Wrap the store in one that notes each call. The call named by step.store_fails is noted,",
    "   then raises without reaching the real store.",
    "3. Build a new Receiver from step.receiver; absent settings keep their defaults. `key_member`",
    "   asks for a key function that gives that member of verified.json(), or nothing if it is absent.",
    "4. Its handler notes verified.event_id, runs step.handler.steps (each with notes of its own)",
    "   while its claim is held, then does step.handler.then: 'return' nothing, 'raise', or return",
    "   that integer status. A failed check in a nested step must fail the test.",
    "5. Call receive(step.body as UTF-8, step.headers, now), and compare with step.expect:",
    "   reply: null if the handler's own exception must come out. Else compare the members given.",
    "     `error` is null, a VerificationError's code, or 'store' for the wrapper's exception.",
    "   handler_calls: the event id of each call.",
    "   store_calls: [claim, key, lease], [complete, key, retention or null] or [release, key]. The",
    "     token is left out: it must be 32 hex digits, and the same in all the calls of one step.",
    "   events: the observer's, in order. Compare the members given; `error` is as in a reply.",
    "Nothing must happen within a short lease or retention, so a slow machine changes no result.",
]
SECRETS = {"new": "whsec_flows_new", "old": "whsec_flows_old", "unknown": "whsec_flows_unknown"}
SHORT = 0.2
LAPSE = {"wait": 0.3}
WEEK = 604800
EVENT = {"event_id": "evt_1", "order": "order_1"}
STATUSES = {"processed": 200, "duplicate": 200, "in_progress": 409, "rejected": 401, "store_unavailable": 503}


def delivery(payload, scheme="timestamped", secret="new", age=0):
    body = json.dumps(payload)
    return {
        "body": body,
        "headers": headers_for(SCHEMES[scheme], [SECRETS[secret].encode()], body.encode(), NOW - age),
    }


def record_key(namespace, kind, value):
    return f"waxmark:v1:{namespace}:{event_key(kind, value.encode())}"


def reply(outcome, error=None, **changes):
    headers = {"Content-Type": "text/plain; charset=utf-8"}
    fixed = {"outcome": outcome, "status": STATUSES.get(outcome), "body": outcome, "headers": headers}
    return fixed | {"error": error} | changes


def verification(scheme, code, secret_id=None, skew=None):
    return {"kind": "verification", "scheme": scheme, "code": code, "secret_id": secret_id, "skew": skew}


def outcome_event(scheme, namespace, code, **more):
    return {"kind": "outcome", "scheme": scheme, "code": code, "namespace": namespace, **more}


def accepted(namespace, outcome, *, payload=EVENT, then="return", during=(), fails=None, **settings):
    """An authentic delivery. `settings` holds `scheme`, `secret`, `age` and the receiver's own."""
    scheme = settings.pop("scheme", "timestamped")
    secret, age = settings.pop("secret", "new"), settings.pop("age", 0)
    sent = delivery(payload, scheme, secret, age)
    event_id = payload.get(settings.get("key_member")) or payload.get("event_id")
    key = record_key(namespace, *(("id", event_id) if event_id else ("body", sent["body"])))
    lease = settings.get("lease", 60)
    retention = settings.get("retention", WEEK if scheme == "timestamped" else None)
    closing = {"processed": [["complete", key, retention]], "handler_failed": [["release", key]]}

    answer = reply(outcome, "store" if fails else None)
    if outcome == "in_progress":
        answer["headers"]["Retry-After"] = str(math.ceil(lease))
    if outcome == "handler_failed":
        answer = None if then == "raise" else {"outcome": outcome, "status": then}
    store_event = "store_unavailable" if fails == "claim" else f"{fails}_failed"
    events = [verification(scheme, "ok", secret, age)]
    events += [outcome_event(scheme, namespace, store_event, error="store")] if fails else []
    events += [outcome_event(scheme, namespace, outcome)] if fails != "claim" else []
    return {
        "verifier": {"scheme": scheme},
        "receiver": {"namespace": namespace, **settings},
        **sent,
        "store_fails": fails,
        "handler": {"steps": list(during), "then": then},
        "expect": {
            "reply": answer,
            "handler_calls": [payload.get("event_id")] if outcome in closing else [],
            "store_calls": [["claim", key, lease], *closing.get(outcome, [])],
            "events": events,
        },
    }


def rejected(namespace, code, sent, *, verifier=None, matched=(), **changes):
    events = [
        verification("timestamped", code, *matched),
        outcome_event("timestamped", namespace, "rejected"),
    ]
    answer = reply("rejected", code, **changes)
    return {
        "verifier": {"scheme": "timestamped", **(verifier or {})},
        "receiver": {"namespace": namespace},
        **sent,
        "store_fails": None,
        "handler": {"steps": [], "then": "return"},
        "expect": {"reply": answer, "handler_calls": [], "store_calls": [], "events": events},
    }


def outside_window(namespace, code, age, direction):
    body = f"rejected: the timestamp is {abs(age)} seconds {direction}, and the window is 300 seconds"
    return rejected(namespace, code, delivery(EVENT, age=age), matched=("new", age), body=body)


def dead_worker(namespace, **settings):
    """Leaves a claim behind, as a worker does that is killed in its handler."""
    return accepted(namespace, "handler_failed", then="raise", fails="release", **settings)


GENUINE = delivery(EVENT)
SCENARIOS = {
    "an event is handled once, and another event is handled too": lambda n: [
        accepted(n, "processed"),
        accepted(n, "duplicate"),
        accepted(n, "processed", payload={"event_id": "evt_2"}),
    ],
    "a copy that arrives while the handler runs is told to retry": lambda n: [
        accepted(n, "processed", lease=90.5, during=[accepted(n, "in_progress", lease=90.5)]),
        accepted(n, "duplicate"),
    ],
    "a handler that raises runs again": lambda n: [
        accepted(n, "handler_failed", then="raise"),
        accepted(n, "processed"),
        accepted(n, "duplicate"),
    ],
    "a handler that answers anything but 2xx runs again": lambda n: [
        *(accepted(n, "handler_failed", then=status) for status in (500, 422, 302)),
        accepted(n, "processed", then=204),
        accepted(n, "duplicate"),
    ],
    "a dead worker's claim holds during its lease": lambda n: [dead_worker(n), accepted(n, "in_progress")],
    "a dead worker's claim lapses": lambda n: [
        dead_worker(n, lease=SHORT),
        LAPSE,
        accepted(n, "processed"),
        accepted(n, "duplicate"),
    ],
    "a late worker cannot release another's claim": lambda n: [
        accepted(n, "handler_failed", then="raise", lease=SHORT, during=[LAPSE, dead_worker(n)]),
        accepted(n, "in_progress"),
    ],
    "a late worker cannot release a handled event": lambda n: [
        accepted(n, "handler_failed", then=500, lease=SHORT, during=[LAPSE, accepted(n, "processed")]),
        accepted(n, "duplicate"),
    ],
    "a late worker that succeeds completes the event, whoever holds it": lambda n: [
        accepted(n, "processed", lease=SHORT, during=[LAPSE, dead_worker(n)]),
        accepted(n, "duplicate"),
    ],
    "a late worker that succeeds completes the event, though its record is gone": lambda n: [
        accepted(n, "processed", lease=SHORT, during=[LAPSE, accepted(n, "handler_failed", then=500)]),
        accepted(n, "duplicate"),
    ],
    "a record lasts for its retention, whatever the lease": lambda n: [
        accepted(f"{n}-brief", "processed", retention=SHORT),
        accepted(f"{n}-week", "processed", lease=SHORT),
        accepted(f"{n}-for-good", "processed", lease=SHORT, scheme="body-hmac"),
        LAPSE,
        accepted(f"{n}-brief", "processed"),
        accepted(f"{n}-week", "duplicate"),
        accepted(f"{n}-for-good", "duplicate", scheme="body-hmac"),
    ],
    "two namespaces each handle the same event": lambda n: [
        accepted(f"{n}-orders", "processed", during=[accepted(f"{n}-billing", "processed")]),
        accepted(f"{n}-orders", "duplicate"),
        accepted(f"{n}-billing", "duplicate"),
    ],
    "a namespace is only text to the store": lambda n: [
        accepted(f'{n}: l\'\u00e9t\u00e9 "$1" ? % *', outcome) for outcome in ("processed", "duplicate")
    ],
    "a rejected request reaches neither the store nor the handler": lambda n: [
        rejected(n, "signature_mismatch", delivery(EVENT, secret="unknown")),
        rejected(n, "signature_mismatch", delivery(EVENT, secret="unknown", age=900)),
        rejected(n, "signature_mismatch", GENUINE | {"body": GENUINE["body"] + " "}),
        rejected(n, "missing_signature", GENUINE | {"headers": {"Accept": "*/*"}}),
        rejected(n, "malformed_signature", GENUINE | {"headers": {"X-Webhook-Signature": f"t={NOW},v1"}}),
        rejected(n, "body_too_large", GENUINE, verifier={"max_body_size": 16}, status=413),
        outside_window(n, "timestamp_too_old", 301, "old"),
        outside_window(n, "timestamp_in_future", -3600, "ahead"),
        accepted(n, "processed"),
    ],
    "the handler does not run while the store is down": lambda n: [
        accepted(n, "store_unavailable", fails="claim"),
        accepted(n, "processed"),
    ],
    "a handled event gets 200 though completing fails": lambda n: [
        accepted(n, "processed", fails="complete"),
        accepted(n, "in_progress"),
    ],
    "a handler's answer goes on though releasing fails": lambda n: [
        accepted(n, "handler_failed", then=500, fails="release"),
        accepted(n, "in_progress"),
    ],
    "a retry is known under a rotated secret, a new timestamp, body or scheme": lambda n: [
        accepted(n, "processed", secret="old", age=200),
        accepted(n, "duplicate"),
        accepted(n, "duplicate", payload=EVENT | {"attempt": 2}),
        accepted(n, "duplicate", scheme="body-hmac"),
    ],
    "an event without an id is known by its body": lambda n: [
        accepted(n, "processed", payload={"order": "order_1"}, age=30),
        accepted(n, "duplicate", payload={"order": "order_1"}),
        accepted(n, "processed", payload={"order": "order_2"}),
    ],
    "a user's key replaces the event's, unless it gives nothing": lambda n: [
        accepted(n, "processed", key_member="order"),
        accepted(n, "duplicate", key_member="order", payload=EVENT | {"event_id": "evt_2"}),
        accepted(n, "processed", key_member="order", payload={"event_id": "evt_3"}),
        accepted(n, "duplicate", payload={"event_id": "evt_3"}),
    ],
}


def scenario_text(number, name):
    steps = ",\n".join(f"    {json.dumps(step)}" for step in SCENARIOS[name](f"flow-{number}"))
    return f'  {{"name": {json.dumps(name)}, "steps": [\n{steps}\n  ]}}'


if __name__ == "__main__":
    secrets = [{"id": name, "value": SECRETS[name]} for name in ("new", "old")]
    scenarios = ",\n".join(scenario_text(number, name) for number, name in enumerate(SCENARIOS, 1))
    print(f'{{\n"about": {json.dumps(ABOUT, indent=2)},\n"now": {NOW},\n"secrets": {json.dumps(secrets)},')
    print(f'"scenarios": [\n{scenarios}\n]\n}}')
