"""A signer on the standard library alone. It shares nothing with Waxmark, and gives the expected values."""

import base64
import hashlib
import hmac
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Scheme:
    header: str
    entry: str = "{}"
    signed: tuple = ("body",)
    encoding: str = "hex"
    digest: str = "sha256"
    lead: str = ""  # The timestamp's entry, where the signature header holds it.
    joiner: str = ","
    multiple: bool = False
    time_header: str = ""
    per_second: int = 1
    id_header: str = ""
    id_path: tuple = ()
    delivery: tuple = ()
    base64_key: bool = False

    @property
    def has_time(self):
        return bool(self.lead or self.time_header)


DOTTED = ("time", b".", "body")
STRIPE = Scheme("Stripe-Signature", "v1={}", DOTTED, lead="t={}", multiple=True, id_path=("id",))
STANDARD = Scheme(
    "webhook-signature", "v1,{}", ("id", b".", *DOTTED), "base64", joiner=" ", multiple=True,
    time_header="webhook-timestamp", id_header="webhook-id", base64_key=True,
)  # fmt: skip
EVENT_ID = ("event_id",)
SCHEMES = {
    "timestamped": replace(STRIPE, header="X-Webhook-Signature", id_path=EVENT_ID),
    "body-hmac": Scheme("X-Signature-SHA256", time_header="X-Timestamp", id_path=EVENT_ID),
    "stripe": STRIPE,
    "github": Scheme(
        "X-Hub-Signature-256", "sha256={}", id_header="X-GitHub-Delivery", delivery=("X-GitHub-Delivery",)
    ),
    "standard-webhooks": STANDARD,
    "svix": replace(STANDARD, header="svix-signature", time_header="svix-timestamp", id_header="svix-id"),
    "slack": Scheme(
        "X-Slack-Signature", "v0={}", (b"v0:", "time", b":", "body"),
        time_header="X-Slack-Request-Timestamp", id_path=EVENT_ID,
    ),
    "shopify": Scheme(
        "X-Shopify-Hmac-Sha256", encoding="base64",
        id_header="X-Shopify-Webhook-Id", delivery=("X-Shopify-Webhook-Id",),
    ),
    "paddle": Scheme(
        "Paddle-Signature", "h1={}", ("time", b":", "body"),
        lead="ts={}", joiner=";", multiple=True, id_path=EVENT_ID,
    ),
    "square": Scheme("X-Square-HmacSha256-Signature", "{}", ("url", "body"), "base64", id_path=EVENT_ID),
    "razorpay": Scheme("X-Razorpay-Signature"),
    "paystack": Scheme("X-Paystack-Signature", digest="sha512"),
    "lemon-squeezy": Scheme("X-Signature"),
    "woocommerce": Scheme("X-WC-Webhook-Signature", encoding="base64", delivery=("X-WC-Webhook-Topic",)),
    "mollie": Scheme("X-Mollie-Signature", "sha256={}"),
    "gocardless": Scheme("Webhook-Signature"),
    "coinbase-commerce": Scheme("X-CC-Webhook-Signature", id_path=("event", "id")),
    "hubspot": Scheme(
        "X-HubSpot-Signature-v3", "{}", ("method", "url", "body", "time"), "base64",
        time_header="X-HubSpot-Request-Timestamp", per_second=1000,
    ),
    "meta": Scheme("X-Hub-Signature-256", "sha256={}"),
    "line": Scheme("X-Line-Signature", encoding="base64"),
    "mux": replace(STRIPE, header="Mux-Signature"),
    "workos": replace(STRIPE, header="WorkOS-Signature", joiner=", ", multiple=False, per_second=1000),
    "pagerduty": Scheme("X-PagerDuty-Signature", "v1={}", multiple=True, id_path=("event", "id")),
    "typeform": Scheme("Typeform-Signature", "sha256={}", encoding="base64"),
    "sentry": Scheme("Sentry-Hook-Signature"),
    "xero": Scheme("X-Xero-Signature", encoding="base64"),
}  # fmt: skip
SCHEMES |= {"clerk": SCHEMES["svix"], "resend": SCHEMES["svix"], "openai": STANDARD}


def key_of(scheme, secret):
    return base64.b64decode(secret.removeprefix("whsec_")) if scheme.base64_key else secret.encode()


def tag(scheme, key, body, time="", id="", url="", method="POST"):
    named = {"time": str(time), "id": id, "url": url, "method": method}
    values = {name: text.encode() for name, text in named.items()} | {"body": body}
    message = b"".join(values.get(part, part) for part in scheme.signed)
    mac = hmac.digest(key, message, scheme.digest)
    return mac.hex() if scheme.encoding == "hex" else base64.b64encode(mac).decode()


def fingerprint(key):
    return hashlib.sha256(b"waxmark fingerprint" + key).hexdigest()[:8]


def headers_for(scheme, keys, body, time, id="", url="", method="POST", hints=False):
    """`time` is sent as it is, so it is in the scheme's own unit."""
    entries = [scheme.lead.format(time)] if scheme.lead else []
    entries += [scheme.entry.format(tag(scheme, key, body, time, id, url, method)) for key in keys]
    entries += [f"k={fingerprint(key)}" for key in keys if hints]
    headers = {scheme.header: scheme.joiner.join(entries)}
    if scheme.time_header:
        headers[scheme.time_header] = str(time)
    if scheme.id_header and id:
        headers[scheme.id_header] = id
    return headers


def event_key(kind, *parts):
    """`kind` is "id", with the id, or "body", with the body and each delivery header's value."""
    framed = (b"waxmark event key v1", kind.encode(), *parts)
    return hashlib.sha256(b"".join(len(part).to_bytes(8, "big") + part for part in framed)).hexdigest()
