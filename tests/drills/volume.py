"""Usage: volume.py EVENTS ENDPOINTS. Signs and verifies 1 KiB events, each endpoint with its own secret."""

import resource
import sys
import time

from waxmark import Signer, Verifier, generate_secret

events, count = map(int, sys.argv[1:])
start = time.perf_counter()
secrets = (generate_secret() for _ in range(count))
endpoints = [(Signer("timestamped", secret), Verifier("timestamped", secret)) for secret in secrets]
template = b'{"event_id": "evt_%012d", "data": "' + b"x" * 980 + b'"}'
for number in range(events):
    signer, verifier = endpoints[number % count]
    body = template % number
    verifier.verify(body, signer.sign(body))

seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(f"{events:,} events for {count:,} endpoints: {seconds:.1f} s, {peak / 1024:.0f} MiB at the peak")
