"""Accepts two deliveries and refuses two."""

import time

from waxmark import Secret, Signer, VerificationError, Verifier, generate_secret

new, old, now = generate_secret(), generate_secret(), time.time()
verifier = Verifier("timestamped", [Secret(new, id="new"), Secret(old, id="old")])
body = b'{"event_id": "evt_1"}'

print("Python")
for name, secret, sent in [
    ("genuine", new, now),
    ("rotating", old, now),
    ("forged", generate_secret(), now),
    ("stale", new, now - 3600),
]:
    headers = Signer("timestamped", secret).sign(body, now=sent)
    try:
        print(f"  {name}: accepted on the {verifier.verify(body, headers).secret_id} secret")
    except VerificationError as error:
        print(f"  {name}: refused, {error.code}: {error}")
