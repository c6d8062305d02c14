"""The verdict, written plainly on the standard library, for requests that no case states by hand."""

import base64
import hashlib
import re

from signer import SCHEMES, key_of, tag

SPACE = " \t\r\n"
OPTIONAL_PREFIX = ("body-hmac", "mollie")


class RejectedError(Exception):
    def __init__(self, code, skew=None):
        self.code, self.skew = code, skew


def require(condition, code, skew=None):
    if not condition:
        raise RejectedError(code, skew)


def values_of(headers, name):
    spellings = (name.upper(), "HTTP_" + name.upper().replace("-", "_"))
    return [value for given, value in headers if name and given.upper() in spellings]


def filled(values):
    return [value.strip(SPACE) for value in values if value.strip(SPACE)]


def field_of(headers, name):
    """Repeats are joined, and count once if they are all alike."""
    joined = ", ".join(filled(values_of(headers, name)))
    return joined.split(", ")[0] if len(set(joined.split(", "))) == 1 else joined


def canonical(scheme, text):
    size = hashlib.new(scheme.digest).digest_size
    if scheme.encoding == "hex":
        return text.lower() if re.fullmatch(f"[0-9a-fA-F]{{{size * 2}}}", text) else None
    padded = text.removesuffix("=") + "="
    is_base64 = re.fullmatch("[A-Za-z0-9+/]{43}=", padded)
    return padded if is_base64 and base64.b64encode(base64.b64decode(padded)).decode() == padded else None


def entries_of(name, values):
    """The well-formed signatures, and the timestamps."""
    scheme = SCHEMES[name]
    prefix = "sha256=" if name in OPTIONAL_PREFIX else scheme.entry.format("")
    lead, ends = scheme.lead.format(""), "," + scheme.joiner[0]
    known = "|".join(re.escape(text) for text in (prefix, lead) if text)
    entry = re.compile(f"[{SPACE}{ends}]*({known})?([^{ends}]*)")
    found = [(kind, text.rstrip(SPACE)) for value in values for kind, text in entry.findall(value)]
    kinds = (prefix, "") if name in OPTIONAL_PREFIX else (prefix,)
    signatures = [canonical(scheme, text) for kind, text in found if kind in kinds]
    return list(filter(None, signatures)), [text for kind, text in found if kind and kind == lead]


def timestamp_of(scheme, headers, times):
    times = times or filled(",".join(values_of(headers, scheme.time_header)).split(","))
    require(times, "missing_timestamp")
    is_plain = re.fullmatch("0|[1-9][0-9]{0,18}", times[0]) and int(times[0]) < 2**63
    require(is_plain and len(set(times)) == 1, "malformed_timestamp")
    return times[0]


def verify(name, secrets, body, headers, now, url):
    """Gives the secret's id and the timestamp, or raises `RejectedError`."""
    scheme = SCHEMES[name]
    for read in (scheme.header, scheme.time_header, scheme.id_header, *scheme.delivery):
        require(len(", ".join(values_of(headers, read)).encode()) <= 8192, "header_too_large")
    values = filled(values_of(headers, scheme.header))
    signatures, times = entries_of(name, values)
    require(len(signatures) <= 32, "header_too_large")
    require(values, "missing_signature")
    require(signatures, "malformed_signature")
    time = timestamp_of(scheme, headers, times) if scheme.has_time else ""
    signed_id = field_of(headers, scheme.id_header)
    require(signed_id or "id" not in scheme.signed, "missing_header")

    matching = [
        s
        for s in secrets
        if tag(scheme, key_of(scheme, s["value"]), body, time, signed_id, url) in signatures
    ]
    require(matching, "signature_mismatch")
    live = [secret for secret in matching if now < secret.get("expires_at", now + 1)]
    require(live, "secret_expired")
    seconds = int(time) // scheme.per_second if time else None
    if seconds is not None:
        require(now - seconds <= 300, "timestamp_too_old", now - seconds)
        require(seconds - now <= 300, "timestamp_in_future", now - seconds)
    return live[0]["id"], seconds
