"""What an operator learns from the log and the observer, and what a stranger cannot put there."""

import pytest
from callbacks import RAISE
from deliveries import event, signed
from endpoint import FAILED, PROCESSED, REJECTED, needs

LINES_A_MINUTE, LINES_FOR_ONE_CAUSE = 30, 3


@pytest.fixture
def budget(endpoint):
    """Restarts the shop if earlier tests may have used up its lines for rejections."""
    lines = endpoint.shop.read_journal(endpoint.shop.journal_at_start)
    spent = [
        line for line in lines if any(word in line.get("message", "") for word in ("rejected", "fetched"))
    ]
    if len(spent) > LINES_A_MINUTE - 2 * LINES_FOR_ONE_CAUSE:
        endpoint.restart()


def everything_written(endpoint):
    return str(endpoint.shop.read_journal(endpoint.journal_start))


def test_a_success_and_a_duplicate_log_nothing(endpoint):
    endpoint.warm_up()
    endpoint.deliver("A")
    endpoint.deliver("A")
    assert endpoint.journal("log") == []


def test_a_failure_is_one_error_that_names_the_event_and_the_cause(endpoint):
    endpoint.configure(scheme="shopify")
    endpoint.deliver(event("A", "shopify").header("X-Shopify-Topic", "orders/paid"), RAISE)
    [line] = endpoint.logged("the handler for")
    assert line["level"] == "error"
    assert all(name in line["message"] for name in (endpoint.test, "orders/paid", "delivery_A"))
    assert all(part in line["cause"] for part in ("ShopError", "the handler is broken"))


def test_an_events_names_stay_on_their_line_and_are_bounded(endpoint):
    hostile = "evt_A\n\x1b[2J\u202e{namespace}%s" + "x" * 5000
    assert endpoint.deliver(signed("timestamped", {"event_id": hostile, "type": hostile}), RAISE) == FAILED
    [line] = endpoint.logged("the handler for")
    assert line["message"].isprintable()
    assert len(line["message"]) < 1000
    assert "{namespace}%s" in line["message"]
    assert all(seen["event_id"].isprintable() for seen in endpoint.journal("outcome"))


def test_a_rejection_is_logged_with_its_namespace_and_code(endpoint, budget):
    endpoint.deliver(event("A", by="other"))
    [line] = endpoint.journal("log")
    assert line["message"].startswith(f"rejected a request for '{endpoint.test}': signature_mismatch")


def test_diagnose_adds_the_likely_cause(endpoint, budget):
    delivery = event("A")
    endpoint.deliver(delivery.arriving_as(delivery.body + b"\n"), diagnose=True)
    assert endpoint.logged("likely cause")


def test_an_unknown_tenant_is_logged(endpoint, budget):
    endpoint.deliver("A", scheme=None)
    assert endpoint.logged("unknown_tenant")


def test_a_flood_costs_a_few_lines_and_hides_no_other_tenant(endpoint, budget):
    # The budget may start a new minute during the flood.
    most = 2 * LINES_FOR_ONE_CAUSE * endpoint.shop.processes
    forgery = event("A", by="other")
    assert {endpoint.deliver(forgery) for _ in range(most + 5)} == {REJECTED}
    assert len(endpoint.logged("signature_mismatch")) <= most
    endpoint.deliver(forgery, namespace=f"{endpoint.test}-other")
    assert endpoint.logged(f"{endpoint.test}-other")


def test_no_secret_and_no_unverified_text_is_written(endpoint, budget):
    forgery = event("Unverified", type="Unverified", by="other").header("User-Agent", "Unverified")
    assert endpoint.deliver(forgery, diagnose=True) == REJECTED
    endpoint.deliver("A", RAISE)
    assert len(endpoint.logged(endpoint.test)) >= 2
    assert "Unverified" not in everything_written(endpoint)
    assert endpoint.settings["secret"].removeprefix("whsec_")[:20] not in everything_written(endpoint)


@needs("observer")
def test_an_observer_sees_the_verification_and_the_outcome(endpoint):
    assert endpoint.deliver(event("A", age=100)) == PROCESSED
    [verification], [outcome] = endpoint.journal("verification"), endpoint.journal("outcome")
    assert {"scheme": "timestamped", "code": "ok", "secret_id": "new"}.items() <= verification.items()
    # C's `time` can be some milliseconds behind the clock that signed.
    assert 99 <= float(verification["skew"]) < 200
    names = {"code": "processed", "namespace": endpoint.test, "event_id": "evt_A", "event_type": "order.paid"}
    assert names.items() <= outcome.items()


@needs("observer")
def test_an_observer_sees_each_kind_of_outcome_once(endpoint):
    endpoint.deliver("A", RAISE)
    endpoint.retry()
    endpoint.deliver("A")
    endpoint.deliver("B", types="order.refunded")
    endpoint.deliver("C", defer=True)
    endpoint.deliver(event("D", by="other"))
    assert endpoint.outcomes() == [
        "handler_failed",
        "processed",
        "duplicate",
        "ignored",
        "deferred",
        "rejected",
    ]
    assert ["error" in seen for seen in endpoint.journal("outcome")] == [True, *[False] * 4, True]
    assert endpoint.journal("verification")[-1]["code"] == "signature_mismatch"
