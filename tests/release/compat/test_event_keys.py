"""An event that a release recorded is still a duplicate, for every delivery in that release's vectors."""

import json
import sqlite3
from base64 import b64decode
from contextlib import closing

import pytest
from releases import RELEASES, files, read
from waxmark import Receiver, Secret, Verifier
from waxmark.stores import SqliteStore

# Of Twilio's deliveries, only a voice request with no idempotency token has lost its key.
VOICE_REQUEST = "twilio: a GET"
# The schemes and cases whose keys merged separate events. The changelog lists each.
CHANGED = {"50b57dc": {"sentry"}, "026bf42": {"sentry", "recurly", VOICE_REQUEST}}
CONTEXT = ("now", "url", "method", "query")


def recorded_deliveries(release):
    paths = [path for path in files(release, "tests") if "/vectors/verify-" in path]
    cases = [case for path in paths for case in json.loads(read(release, path))]
    return [case for case in cases if "event_key" in case["expect"] and was_recorded(case)]


def was_recorded(case):
    """No release recorded a delivery with no key of its own. A genuine one from Wise has a subscription."""
    if case["scheme"] == "wise":
        return b'"subscription_id": "1"' in b64decode(case["body_b64"])
    has_no_key = case["scheme"] == "dropbox" or case["name"] == "mercado-pago: no request id"
    return isinstance(case["scheme"], str) and not has_no_key


def outcome_after_the_upgrade(case, path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM waxmark_events_v1")
        key = f"waxmark:v1:shop:{case['expect']['event_key']}"
        database.execute("INSERT INTO waxmark_events_v1 VALUES (?, 'done', NULL)", [key])
    secrets = [Secret(**secret) for secret in case["secrets"]]
    expect = {"subscription_id": "1"} if case["scheme"] == "wise" else {}
    verifier = Verifier(case["scheme"], secrets, expect=expect, **case["options"])
    receiver = Receiver(
        verifier,
        lambda event: None,
        store=SqliteStore(path),
        namespace="shop",
        logger=None,
        fetch_certificate=lambda url: case["certificate"],
    )
    context = {name: case[name] for name in CONTEXT if name in case}
    return receiver.receive(b64decode(case["body_b64"]), case["headers"], **context).outcome


@pytest.mark.parametrize("release", RELEASES)
def test_a_recorded_event_is_a_duplicate(release, tmp_path):
    path = tmp_path / "events.db"
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE waxmark_events_v1 (event_key PRIMARY KEY, state, expires_at)")
    cases = recorded_deliveries(release)
    assert len(cases) > 100
    run_again = [case for case in cases if outcome_after_the_upgrade(case, path) != "duplicate"]
    changed = {case["name"] if case["scheme"] == "twilio" else case["scheme"] for case in run_again}
    assert changed == CHANGED[release]
