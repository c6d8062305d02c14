"""The packages of the providers that sign fields, against Waxmark in each direction that they allow."""

import json
from urllib.parse import parse_qsl, urlencode

import Adyen.util
import braintree
import pytest
from mercadopago.webhook import InvalidWebhookSignatureError, WebhookSignatureValidator
from seeded import generators, text
from twilio.request_validator import RequestValidator
from waxmark import Secret, Signer, VerificationError, Verifier

URL = "https://shop.example/webhooks"


def adyen_item(rng):
    original = {"originalReference": str(rng.getrandbits(50))} if rng.random() < 0.5 else {}
    return original | {
        "pspReference": str(rng.getrandbits(50)),
        "merchantAccountCode": "Shop",
        "merchantReference": text(rng, 80),
        "amount": {"value": rng.randrange(10**6), "currency": "EUR"},
        "eventCode": "AUTHORISATION",
        "success": rng.choice(["true", "false"]),
    }


def adyen_body(item):
    return json.dumps({"notificationItems": [{"NotificationRequestItem": item}]})


def test_adyen():
    for rng in generators("adyen"):
        item, key = adyen_item(rng), rng.randbytes(32).hex().upper()
        ours = json.loads(Signer("adyen", key).sign_delivery(adyen_body(item)).body)
        assert Adyen.util.is_valid_hmac_notification(ours, key)

        item["additionalData"] = {"hmacSignature": Adyen.util.generate_notification_sig(item, key).decode()}
        verified = Verifier("adyen", key).verify(adyen_body(item), {})
        assert verified.signed_fields["merchantReference"] == item["merchantReference"]

        item["amount"]["value"] += 1
        assert not Adyen.util.is_valid_hmac_notification(item, key)
        with pytest.raises(VerificationError):
            Verifier("adyen", key).verify(adyen_body(item), {})


BRAINTREE_KINDS = [kind for name, kind in vars(braintree.WebhookNotification.Kind).items() if name[0] != "_"]


@pytest.mark.parametrize("kind", BRAINTREE_KINDS)
def test_braintree(kind):
    gateway = braintree.BraintreeGateway(
        braintree.Configuration(braintree.Environment.Sandbox, "merchant", "public", "private")
    )
    theirs = gateway.webhook_testing.sample_notification(kind, "id")
    verifier = Verifier("braintree", "private")
    verified = verifier.verify(urlencode(theirs), {})
    assert verified.event_type == kind
    stripped = theirs | {"bt_payload": theirs["bt_payload"].rstrip()}
    assert verifier.verify(urlencode(stripped), {}).event_key == verified.event_key

    signer = Signer("braintree", Secret("private", id="public"))
    ours = dict(
        parse_qsl(signer.sign_delivery(urlencode({"bt_payload": theirs["bt_payload"]})).body.decode())
    )
    assert ours["bt_signature"] == theirs["bt_signature"]
    with pytest.raises(VerificationError):
        verifier.verify(urlencode(theirs | {"bt_payload": b"A" + theirs["bt_payload"]}), {})


def test_twilio_forms():
    for rng in generators("twilio"):
        token, parameters = rng.randbytes(16).hex(), {"note": text(rng, 9)}
        query = urlencode(parameters)
        form = {f"N{text(rng, 4)}": text(rng, 40) for _ in range(rng.randrange(9))}
        validator, verifier = RequestValidator(token), Verifier("twilio", token)
        ours = Signer("twilio", token).sign_delivery(urlencode(form), url=URL, query=query)
        assert validator.validate(f"{URL}?{query}", form, ours.headers["X-Twilio-Signature"])

        called = rng.choice([URL, URL.replace("example", "example:443")])
        theirs = {"X-Twilio-Signature": validator.compute_signature(f"{called}?{query}", form)}
        verified = verifier.verify(urlencode(form), theirs, url=URL, query=query)
        assert verified.signed_fields == (form or parameters)
        with pytest.raises(VerificationError):
            verifier.verify(urlencode(form | {"Added": "1"}), theirs, url=URL, query=query)


def test_twilio_get():
    for rng in generators("twilio get"):
        token = rng.randbytes(16).hex()
        fields = {f"N{text(rng, 4)}": text(rng, 40) for _ in range(rng.randrange(1, 9))}
        url = f"{URL}?{urlencode(fields)}"
        theirs = {"X-Twilio-Signature": RequestValidator(token).compute_signature(url, {})}
        assert Verifier("twilio", token).verify(b"", theirs, url=url).signed_fields == fields
        with pytest.raises(VerificationError):
            Verifier("twilio", token).verify(b"", theirs, url=f"{url}&Added=1")


def test_twilio_json():
    for rng in generators("twilio json"):
        token, body = rng.randbytes(16).hex(), json.dumps({"note": text(rng, 500)}, ensure_ascii=False)
        validator = RequestValidator(token)
        ours = Signer("twilio", token).sign_delivery(body, url=URL)
        assert validator.validate(f"{URL}?{ours.query}", body, ours.headers["X-Twilio-Signature"])

        url = f"{URL}?bodySHA256={validator.compute_hash(body)}"
        theirs = {"X-Twilio-Signature": validator.compute_signature(url, {})}
        assert Verifier("twilio", token).verify(body, theirs, url=url).body_signed
        with pytest.raises(VerificationError):
            Verifier("twilio", token).verify(body + " ", theirs, url=url)


def test_mercado_pago():
    for rng in generators("mercado-pago"):
        secret, data_id = rng.randbytes(32).hex(), rng.choice([None, "123456", "ORD01Jq"])
        query = urlencode({"data.id": data_id} if data_id else {})
        ours = Signer("mercado-pago", secret).sign_delivery("{}", query=query)
        signed = (ours.headers["x-signature"], ours.headers["x-request-id"])
        WebhookSignatureValidator.validate(*signed, data_id, secret)
        assert Verifier("mercado-pago", secret).verify("{}", ours.headers, query=query).timestamp_signed

        with pytest.raises(InvalidWebhookSignatureError):
            WebhookSignatureValidator.validate(*signed, "1", secret)
        with pytest.raises(VerificationError):
            Verifier("mercado-pago", secret).verify("{}", ours.headers, query="data.id=1")
