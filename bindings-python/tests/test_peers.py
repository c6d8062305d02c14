"""Both ways against the providers' own packages."""

from datetime import datetime, timezone

import pytest
import standardwebhooks
import stripe
from waxmark import Signer, Verifier, generate_secret

BODY = '{"id": "evt_1", "object": "event", "note": "₹ 🎉"}'
NEW, OLD = generate_secret(), generate_secret()


def test_stripe():
    theirs = stripe.WebhookSignature.generate_signature_header(BODY, NEW)
    assert Verifier("stripe", NEW).verify(BODY, {"Stripe-Signature": theirs}).event_id == "evt_1"
    ours = Signer("stripe", [NEW, OLD]).sign(BODY)["Stripe-Signature"]
    for secret in (NEW, OLD):
        assert stripe.Webhook.construct_event(BODY, ours, secret).id == "evt_1"
    with pytest.raises(stripe.SignatureVerificationError):
        stripe.Webhook.construct_event(BODY + " ", ours, NEW)


def test_standard_webhooks():
    now = datetime.now(timezone.utc)
    theirs = {
        "webhook-id": "msg_1",
        "webhook-timestamp": int(now.timestamp()),
        "webhook-signature": standardwebhooks.Webhook(NEW).sign("msg_1", now, BODY),
    }
    assert Verifier("standard-webhooks", NEW).verify(BODY, theirs).event_id == "msg_1"
    ours = Signer("standard-webhooks", [NEW, OLD]).sign(BODY)
    for secret in (NEW, OLD):
        assert standardwebhooks.Webhook(secret).verify(BODY, ours)["id"] == "evt_1"
    with pytest.raises(standardwebhooks.WebhookVerificationError):
        standardwebhooks.Webhook(NEW).verify(BODY + " ", ours)
