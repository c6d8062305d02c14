"""Each provider's events are told apart, and it gets the reply that it needs."""

import json

import pytest
from callbacks import RAISE
from deliveries import adyen, adyen_item, batch, signed
from delivery import Request
from endpoint import DUPLICATE, PROCESSED, REJECTED, Reply, needs
from signed_fields import FORM

TWILIO_URL = "https://shop.example/voice"


def succeeds(reply):
    return reply.status // 100 == 2


def test_recurly_events_about_one_subscription_are_separate(endpoint):
    endpoint.configure(scheme="recurly")
    for number, name in enumerate(["created", "canceled", "expired", "expired"]):
        delivery = signed("recurly", {"id": "sub_1", "object_type": "subscription", "event_type": name})
        assert succeeds(endpoint.deliver(delivery.header("recurly-notification-id", f"n{min(number, 2)}")))
    assert len(endpoint.runs()) == 3


def test_a_twilio_caller_who_presses_1_twice_is_heard_twice(endpoint):
    endpoint.configure(scheme="twilio", url=TWILIO_URL)
    for token in ("first", "second"):
        delivery = signed("twilio", b"CallSid=CA1&Digits=1", url=TWILIO_URL).header(*FORM)
        assert succeeds(endpoint.deliver(delivery.header("I-Twilio-Idempotency-Token", token)))
    assert len(endpoint.runs()) == 2


def twilio_get(query):
    return signed("twilio", b"", url=f"{TWILIO_URL}?{query}").called_with(method="GET", query=query)


def test_a_twilio_caller_is_heard_twice_by_get_too(endpoint):
    endpoint.configure(scheme="twilio", url=TWILIO_URL)
    for _ in range(2):
        assert succeeds(endpoint.deliver(twilio_get("CallSid=CA1&Digits=1")))
    assert len(endpoint.runs()) == 2


def test_a_twilio_get_keeps_its_parameters_in_the_inbox(endpoint):
    endpoint.configure(scheme="twilio", url=TWILIO_URL)
    assert endpoint.deliver(twilio_get("MessageSid=SM1&To=%2B15550100"), RAISE).status == 500
    endpoint.steps["handler"] = ["field To"]
    assert (endpoint.retry(), endpoint.values_read()) == ({"processed": 1}, ["+15550100"])


def test_twilio_signs_its_url_without_the_password_and_the_port(endpoint):
    endpoint.configure(scheme="twilio", url="https://u:p@shop.example:8443/voice")
    assert succeeds(endpoint.deliver(signed("twilio", b"CallSid=CA1", url=TWILIO_URL).header(*FORM)))


def test_twilio_may_have_an_apostrophe_in_its_query(endpoint):
    endpoint.configure(scheme="twilio", url=TWILIO_URL)
    delivery = signed("twilio", b"CallSid=CA1", url=f"{TWILIO_URL}?name=O'Hara").header(*FORM)
    assert succeeds(endpoint.deliver(delivery.called_with(query="name=O'Hara")))


def test_a_sentry_issue_that_is_resolved_twice_is_two_events(endpoint):
    endpoint.configure(scheme="sentry")
    for number, action in enumerate(["resolved", "unresolved", "resolved"]):
        delivery = signed("sentry", {"action": action, "data": {"issue": {"id": "1"}}})
        assert succeeds(endpoint.deliver(delivery.header("Request-ID", f"request{number}")))
    assert len(endpoint.runs()) == 3


def test_an_intercom_retry_is_a_duplicate(endpoint):
    endpoint.configure(scheme="intercom")
    first = {
        "id": "notif_1",
        "topic": "contact.deleted",
        "delivery_attempts": 1,
        "delivery_status": "pending",
    }
    again = first | {"delivery_attempts": 2, "delivery_status": "retry"}
    assert [endpoint.deliver(signed("intercom", body)) for body in (first, again)] == [PROCESSED, DUPLICATE]


def test_an_adyen_report_with_a_time_in_its_name_is_accepted(endpoint):
    endpoint.configure(scheme="adyen")
    report = adyen_item("A", "REPORT_AVAILABLE") | {"pspReference": "report_2026-03-01T00:00:00.csv"}
    assert succeeds(endpoint.deliver(adyen(report)))
    assert len(endpoint.runs()) == 1


def test_a_large_adyen_body_is_refused_before_it_is_parsed(endpoint):
    endpoint.configure(scheme="adyen")
    delivery = adyen(adyen_item("A"))
    padded = delivery.arriving_as(delivery.body.ljust(1024 * 1024 + 1))
    assert endpoint.deliver(padded).status == 413


@pytest.mark.parametrize("step", ["json", "event"])
@pytest.mark.parametrize("scheme", ["adyen", "mercado-pago"])
def test_a_body_that_is_not_signed_cannot_be_read_by_accident(endpoint, scheme, step):
    endpoint.configure(scheme=scheme)
    delivery = batch("A", scheme) if scheme == "adyen" else signed(scheme, {"data": {"id": "123"}})
    assert (endpoint.deliver(delivery, step).status, endpoint.values_read()) == (500, [])
    assert endpoint.logged("does not cover the body")


def test_a_body_that_is_not_signed_can_be_read_on_purpose(endpoint):
    endpoint.configure(scheme="mercado-pago")
    assert succeeds(endpoint.deliver(signed("mercado-pago", {"data": {"id": "123"}}), "unsigned_json"))
    assert [json.loads(text) for text in endpoint.values_read()] == [{"data": {"id": "123"}}]


def wise(subscription):
    return signed("wise", {"subscription_id": subscription, "event_type": "transfers#state-change"})


def test_a_wise_event_for_another_customer_is_refused(endpoint):
    endpoint.configure(scheme="wise", expect_subscription_id="ours,ours-too")
    assert [endpoint.deliver(wise(name)) for name in ("theirs", "ours", "ours-too")] == [
        REJECTED,
        *[PROCESSED] * 2,
    ]
    assert len(endpoint.runs()) == 2


@needs("postgres")
@pytest.mark.parametrize("scheme", ["wise", "pagerduty"])
def test_a_sender_that_gives_up_on_409_gets_503_for_a_running_event(endpoint, scheme):
    endpoint.configure(scheme=scheme, expect_subscription_id="ours" if scheme == "wise" else None)
    delivery = wise("ours") if scheme == "wise" else signed(scheme, {"event": {"id": "evt_A"}})
    with endpoint.paused(delivery):
        assert endpoint.deliver(delivery) == Reply(503, "in_progress")


@pytest.mark.parametrize(("scheme", "retried"), [("sentry", 503), ("zendesk", 409)])
def test_a_failed_handler_gets_a_status_that_its_sender_retries(endpoint, scheme, retried):
    endpoint.configure(scheme=scheme)
    assert endpoint.deliver("A", RAISE).status == retried


def test_xero_gets_empty_replies(endpoint):
    endpoint.configure(scheme="xero")
    forgery = signed("xero", {"events": []}, by="other")
    replies = [endpoint.deliver(sent) for sent in (batch("A", "xero"), batch("A", "xero"), forgery)]
    assert replies == [Reply(200, ""), Reply(200, ""), Reply(401, "")]


def test_supabase_gets_204_or_json(endpoint):
    endpoint.configure(scheme="supabase")
    reply = endpoint.deliver(signed("supabase", {"user_id": "1"}))
    assert reply.status == 204 or (reply.status == 200 and "json" in reply.headers["Content-Type"])


def test_a_discord_event_gets_204(endpoint):
    endpoint.configure(scheme="discord")
    delivery = signed("discord", {"type": 1, "event": {"type": "ENTITLEMENT_CREATE"}})
    assert (endpoint.deliver(delivery), len(endpoint.runs())) == (Reply(204, ""), 1)


def test_the_log_says_why_a_classic_mollie_webhook_is_refused(endpoint):
    endpoint.configure(scheme="mollie")
    endpoint.restart()  # Earlier tests may have spent the log's budget.
    assert endpoint.deliver(Request("mollie", b"id=tr_1")) == REJECTED
    assert endpoint.logged("does not sign its classic payment webhook")
