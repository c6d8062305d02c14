"""Deliveries from the independent signer."""

import time

from signer import SCHEMES, headers_for

SECRET = "whsec_python_tests"
BODY = b'{\n  "event_id": "evt_1"\n}'


def sign(body=BODY, scheme="timestamped", secret=SECRET, age=0, **signed):
    return headers_for(SCHEMES[scheme], [secret.encode()], body, int(time.time()) - age, **signed)
