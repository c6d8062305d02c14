"""Each provider's own Python package accepts what Waxmark signs, and the reverse where it can sign."""

import base64
import json
import random
import time
from datetime import datetime, timezone
from types import SimpleNamespace

import coinbase_commerce.webhook
import gocardless_pro.webhooks
import linebot.v3.webhook
import pytest
import razorpay
import slack_sdk.signature
import square.utils.webhooks_helper
import standardwebhooks
import stripe
import svix.webhooks
import workos.webhooks._verification
from hubspot.utils.signature import Signature as HubSpot
from paddle_billing import Notifications as Paddle
from waxmark import Signer, Verifier

URL = "https://shop.example/webhooks"


def passes(check):
    """Wraps a check that returns nothing and raises on a mismatch."""

    def accepts(*request):
        try:
            check(*request)
        except Exception:
            return False
        return True

    return accepts


VERIFIERS = {
    "stripe": passes(
        lambda body, headers, secret: stripe.WebhookSignature.verify_header(
            body, headers["Stripe-Signature"], secret, 300
        )
    ),
    "standard-webhooks": passes(
        lambda body, headers, secret: standardwebhooks.Webhook(secret).verify(body, headers)
    ),
    "svix": passes(lambda body, headers, secret: svix.webhooks.Webhook(secret).verify(body, headers)),
    "slack": lambda body, headers, secret: slack_sdk.signature.SignatureVerifier(secret).is_valid_request(
        body, headers
    ),
    "hubspot": lambda body, headers, secret: HubSpot.is_valid(
        headers["X-HubSpot-Signature-v3"],
        secret,
        body,
        URL,
        "POST",
        "v3",
        headers["X-HubSpot-Request-Timestamp"],
    ),
    "paddle": lambda body, headers, secret: Paddle.Verifier().verify(
        SimpleNamespace(body=body.encode(), headers=headers), Paddle.Secret(secret)
    ),
    "square": lambda body, headers, secret: square.utils.webhooks_helper.verify_signature(
        request_body=body,
        signature_header=headers["X-Square-HmacSha256-Signature"],
        signature_key=secret,
        notification_url=URL,
    ),
    "razorpay": passes(
        lambda body, headers, secret: razorpay.Utility().verify_webhook_signature(
            body, headers["X-Razorpay-Signature"], secret
        )
    ),
    "gocardless": passes(
        lambda body, headers, secret: gocardless_pro.webhooks.parse(
            body, secret, headers["Webhook-Signature"]
        )
    ),
    "line": lambda body, headers, secret: linebot.v3.webhook.SignatureValidator(secret).validate(
        body, headers["X-Line-Signature"]
    ),
    "workos": passes(
        lambda body, headers, secret: workos.webhooks._verification.verify_header(
            event_body=body.encode(), event_signature=headers["WorkOS-Signature"], secret=secret
        )
    ),
    "coinbase-commerce": passes(
        lambda body, headers, secret: coinbase_commerce.webhook.WebhookSignature.verify_sig_header(
            body, headers["X-CC-Webhook-Signature"], secret
        )
    ),
}


def standard(kind, prefix):
    def sign(body, secret, now):
        signature = kind(secret).sign("msg_1", datetime.fromtimestamp(now, timezone.utc), body)
        return {f"{prefix}-id": "msg_1", f"{prefix}-timestamp": str(now), f"{prefix}-signature": signature}

    return sign


SIGNERS = {
    "stripe": lambda body, secret, now: {
        "Stripe-Signature": stripe.WebhookSignature.generate_signature_header(body, secret)
    },
    "standard-webhooks": standard(standardwebhooks.Webhook, "webhook"),
    "svix": standard(svix.webhooks.Webhook, "svix"),
    "slack": lambda body, secret, now: {
        "X-Slack-Request-Timestamp": str(now),
        "X-Slack-Signature": slack_sdk.signature.SignatureVerifier(secret).generate_signature(
            timestamp=str(now), body=body
        ),
    },
    "hubspot": lambda body, secret, now: {
        "X-HubSpot-Request-Timestamp": f"{now}123",
        "X-HubSpot-Signature-v3": HubSpot.get_signature(secret, body, "v3", URL, "POST", f"{now}123"),
    },
}


def samples(scheme):
    """JSON in UTF-8, since several of the packages take nothing else."""
    rng = random.Random(scheme)
    for _ in range(200):
        note = "".join(rng.choices('abc $%&+/\\"\n\0é₹🎉', k=rng.randrange(2000)))
        body = json.dumps({"events": [], "note": note}, ensure_ascii=False, indent=rng.choice([None, 2]))
        yield body, "whsec_" + base64.b64encode(rng.randbytes(rng.randint(16, 80))).decode()


@pytest.mark.parametrize("scheme", VERIFIERS)
def test_theirs_verifies_ours(scheme):
    for body, secret in samples(scheme):
        headers = Signer(scheme, secret).sign(body, url=URL)
        assert VERIFIERS[scheme](body, headers, secret)
        assert not VERIFIERS[scheme](body + " ", headers, secret)
        assert Verifier(scheme, secret).verify(body, headers, url=URL).body == body.encode()


@pytest.mark.parametrize("scheme", SIGNERS)
def test_ours_verifies_theirs(scheme):
    for body, secret in samples(scheme):
        headers = SIGNERS[scheme](body, secret, int(time.time()))
        assert Verifier(scheme, secret).verify(body, headers, url=URL).body == body.encode()
