"""What a request claims: its signatures, the bytes that they should cover, its time and its event."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit, urlunsplit
from xml.etree import ElementTree

import event_identity
import signed_fields
from reading import (
    entries_of,
    field_of,
    filled,
    require,
    timestamp_of,
    values_of,
    well_formed,
)
from signer import SCHEMES, event_key, message_of

HUBSPOT_ESCAPES = "(?i)%(3A|2F|3F|40|21|24|27|28|29|2A|2C|3B)"
WEBHOOK_ID = "<the secret>"


@dataclass
class Claim:
    # Each part is its signatures and the messages that one of them may cover. Every part must verify.
    parts: list
    event: dict = field(default_factory=dict)
    seconds: int | None = None
    # The signed values that say whose event it is.
    recipient: dict = field(default_factory=dict)
    algorithm: str | None = None


def partly_signed(messages, fields, event_type=None):
    return {
        "event_id": None,
        "event_key": event_key("signed", *sorted(set(messages))),
        "event_type": event_type,
        "body_signed": False,
        "signed_fields": fields,
    }


def signatures_and_time(name, headers):
    scheme = SCHEMES[name]
    names = (scheme.header, *scheme.spare_headers)
    values = filled([value for header in names for value in values_of(headers, header)])
    if name == "shopify" and not values:
        values = filled(values_of(headers, "Shopify-Hmac-Sha256"))
    signatures, times = entries_of(name, values)
    require(len(signatures) <= (32 if scheme.algorithm == "hmac" else 4), "header_too_large")
    require(values, "missing_signature")
    require(signatures, "malformed_signature")
    if not (scheme.lead or scheme.time_header):
        return signatures, "", None
    return signatures, *timestamp_of(scheme, headers, times)


def with_query(url, query):
    return urlunsplit(urlsplit(url)._replace(query=query)) if query else url


def in_headers(name, body, headers, url, query, method, webhook):
    scheme = SCHEMES[name]
    signatures, time, seconds = signatures_and_time(name, headers)
    signed_id = field_of(headers, scheme.id_header)
    require(signed_id or "id" not in scheme.signed, "missing_header")
    urls = [url]
    if name == "hubspot":
        called = with_query(url, query)
        urls = [re.sub(HUBSPOT_ESCAPES, lambda escape: chr(int(escape[1], 16)), called), called]
    messages = [message_of(scheme, body, time, signed_id, signed, method, webhook) for signed in urls]
    event = event_identity.identity(name, body, headers)
    if name == "paypal":
        event |= {"body_signed": False, "signed_fields": {scheme.id_header: signed_id}}
    recipient = (
        {"subscription_id": event_identity.value_at("subscription_id", body, [])} if name == "wise" else {}
    )
    return Claim([(signatures, messages)], event, seconds, recipient)


def adyen(body):
    require(event_identity.parse_json(body), "malformed_body")
    items = [wrapped["NotificationRequestItem"] for wrapped in json.loads(body)["notificationItems"]]
    require(1 <= len(items) <= 100, "malformed_body")
    parts, fields = [], {}
    for position, item in enumerate(items):
        values = signed_fields.adyen_values(item)
        free_text = "pspReference" if item.get("eventCode") == "REPORT_AVAILABLE" else "merchantReference"
        shifted = [name for name, value in values.items() if ":" in value and name != free_text]
        require(not shifted, "malformed_body")
        text = item.get("additionalData", {}).get("hmacSignature")
        require(text, "missing_signature")
        signatures = well_formed(SCHEMES["adyen"], [text])
        require(signatures, "malformed_signature")
        parts.append((signatures, [signed_fields.adyen_message(item)]))
        prefix = f"{position}." if len(items) > 1 else ""
        fields |= {prefix + name: value for name, value in values.items()}
    codes = {item.get("eventCode") for item in items}
    shared_code = codes.pop() if len(codes) == 1 else None
    return Claim(parts, partly_signed([messages[0] for _, messages in parts], fields, shared_code))


def braintree_kind(payload):
    try:
        return ElementTree.fromstring(base64.b64decode(payload)).findtext("kind")
    except (ValueError, ElementTree.ParseError):
        return None


def braintree(body):
    form = signed_fields.form_of(body)
    names = [name for name, _ in form]
    require(names.count("bt_signature") <= 1 and names.count("bt_payload") == 1, "malformed_body")
    text, payload = dict(form).get("bt_signature"), dict(form)["bt_payload"]
    require(text, "missing_signature")
    pairs = [pair.partition("|") for pair in text.split("&")]
    signatures = well_formed(SCHEMES["braintree"], [signature for _, _, signature in pairs])
    require(signatures, "malformed_signature")
    event = partly_signed([payload.rstrip("\n").encode()], {"bt_payload": payload}, braintree_kind(payload))
    return Claim([(signatures, [payload.encode(), f"{payload}\n".encode()])], event)


def mercado_pago(headers, query):
    signatures, time, seconds = signatures_and_time("mercado-pago", headers)
    request_id = field_of(headers, "x-request-id")
    fields = {"data.id": dict(signed_fields.form_of(query)).get("data.id"), "x-request-id": request_id}
    timeless = signed_fields.mercado_pago_message(query, request_id, "")
    event = partly_signed([timeless], {name: value for name, value in fields.items() if value})
    return Claim(
        [(signatures, [signed_fields.mercado_pago_message(query, request_id, time)])], event, seconds
    )


def twilio(body, headers, url):
    signatures, _, _ = signatures_and_time("twilio", headers)
    parts = urlsplit(url)
    port = ":443" if parts.scheme == "https" else ":80"
    host = parts.netloc.removesuffix(port)
    hosts = [host, host.rpartition("@")[2]]
    hosts += [re.sub(r":\d+$", "", one) for one in hosts] + [
        one + port for one in hosts if not re.search(r":\d+$", one)
    ]
    urls = [urlunsplit(parts._replace(netloc=netloc)) for netloc in hosts]
    urls = [one.replace("%27", "'") for one in urls] + urls
    messages = [signed_fields.twilio_message(signed, body) for signed in urls]
    if body_hash := signed_fields.twilio_body_hash(url):
        require(body_hash == hashlib.sha256(body).hexdigest(), "signature_mismatch")
        event = partly_signed(messages[:1], {}) | {"body_signed": True}
    else:
        fields = signed_fields.form_of(body) if body else sorted(signed_fields.form_of(parts.query))
        event = partly_signed(messages[:1], dict(fields))
    return Claim([(signatures, messages)], event)


def one_signature(name, text):
    require(text, "missing_signature")
    signatures = well_formed(SCHEMES[name], [text])
    require(signatures, "malformed_signature")
    return signatures


def with_id(event, event_id):
    return event | (
        {"event_id": event_id, "event_key": event_key("id", event_id.encode())} if event_id else {}
    )


def mandrill(body, headers, url):
    signatures, _, _ = signatures_and_time("mandrill", headers)
    message = signed_fields.mandrill_message(url, body)
    return Claim([(signatures, [message])], partly_signed([message], dict(signed_fields.form_of(body))))


def mailgun(body):
    content = json.loads(body)
    signed, data = content["signature"], content["event-data"]
    message = (signed["timestamp"] + signed["token"]).encode()
    fields = {f"signature.{name}": signed[name] for name in ("timestamp", "token")}
    event = with_id(partly_signed([message], fields, data["event"]), f"{data['id']}@{data['timestamp']}")
    return Claim([(one_signature("mailgun", signed.get("signature")), [message])], event)


def alipay(body):
    form = dict(signed_fields.form_of(body))
    messages = [signed_fields.alipay_message(body), signed_fields.alipay_message(body, ("sign",))]
    fields = {name: value for name, value in form.items() if name not in ("sign", "sign_type")}
    event = with_id(partly_signed(messages[:1], fields, form.get("notify_type")), form.get("notify_id"))
    return Claim([(one_signature("alipay", form.get("sign")), messages)], event, recipient=fields)


def sns(body):
    content = json.loads(body)
    fields = {name: content[name] for name in signed_fields.SNS_FIELDS if content.get(name) is not None}
    require(all("\n" not in value for name, value in fields.items() if name != "Message"), "malformed_body")
    algorithm = signed_fields.SNS_ALGORITHMS.get(content.get("SignatureVersion"))
    require(algorithm, "malformed_body")
    messages = [signed_fields.sns_message(content)]
    event = with_id(partly_signed(messages, fields, fields["Type"]), fields["MessageId"])
    parts = [(one_signature("aws-sns", content.get("Signature")), messages)]
    return Claim(parts, event, recipient={"topic_arn": fields["TopicArn"]}, algorithm=algorithm)


def claim_of(name, body, headers, url, query, method, expect):
    if name in ("mailgun", "alipay", "aws-sns"):
        return {"mailgun": mailgun, "alipay": alipay, "aws-sns": sns}[name](body)
    if name == "mandrill":
        return mandrill(body, headers, url)
    if name == "adyen":
        return adyen(body)
    if name == "braintree":
        return braintree(body)
    if name == "mercado-pago":
        return mercado_pago(headers, query or urlsplit(url).query)
    if name == "twilio":
        return twilio(body, headers, with_query(url, query))
    return in_headers(name, body, headers, url, query, method, expect.get("endpoint_id", [WEBHOOK_ID])[0])
