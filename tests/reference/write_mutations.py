"""Usage: write_mutations.py FOLDER COUNT. Writes seeded, mutated requests with the reference's verdicts."""

import random
import sys
from collections import Counter
from pathlib import Path

from delivery import BODY, NEW, NOW, OLD, OTHER, ROTATION, URL, Delivery
from scheme_cases import cgi
from signer import SCHEMES
from verifier import RejectedError, field_of, verify
from write_vectors import write

FRAGMENTS = ("", ",", ", ", ";", " ", "\t", "=", "v1", "v1=", "v1,", "t=", "ts=", "h1=", "sha256=", "k=")
FRAGMENTS += ("0", "9", "a", "F", "-", "+", "/", ".", "é", "🎉", "\0", "\r\n", "0x")
CASES_IN_A_FILE = 5000


def mutate(rng, delivery):
    headers = delivery.headers
    if not headers:
        return
    at = rng.randrange(len(headers))
    name, value = headers[at]
    start = rng.choice([0, len(value), rng.randint(0, len(value))])
    spliced = value[:start] + rng.choice(FRAGMENTS) + value[start + rng.choice([0, 0, 1, 3]) :]
    rename = rng.choice([str.lower, str.upper, cgi])
    changes = {
        ((name, spliced),): 30,
        ((name, value[:start]),): 5,
        ((name, value.upper()),): 5,
        ((name, value), (name, spliced)): 10,
        ((name, f"{spliced}, {value}"),): 10,
        ((rename(name), value),): 10,
        ((name, ",".join([value[:120]] * rng.randint(31, 34))),): 1,
        ((name, value + " " * (8192 - len(value.encode()) + rng.randint(0, 1))),): 0.2,
        (): 4,
    }
    headers[at : at + 1] = rng.choices(list(changes), list(changes.values()))[0]


def case(rng, number):
    name = rng.choice(list(SCHEMES))
    body = rng.choice([BODY, b"\xff" + rng.randbytes(rng.randrange(130))])
    signers = rng.sample([NEW, OLD, OTHER], rng.randint(1, 2) if SCHEMES[name].multiple else 1)
    now = NOW + rng.choice([0, 0, 99, 100])
    age = rng.choice([0, 0, 0, 0, 300, 301, -300, -301, rng.randint(-(10**6), 10**6)])
    delivery = Delivery(name, body, signers, now - age, hints=name == "timestamped")
    for _ in range(rng.choice([0, 1, 1, 2, 3])):
        mutate(rng, delivery)
    if rng.random() < 0.05:
        delivery.body += rng.randbytes(1)

    settings = {"secrets": ROTATION, "now": now}
    try:
        secret_id, timestamp = verify(name, ROTATION, delivery.body, delivery.headers, now, URL)
    except RejectedError as error:
        return delivery.refused(f"mutation {number}", error.code, error.skew, **settings)
    fields = [field_of(delivery.headers, header) for header in delivery.scheme.delivery]
    return delivery.accepted(
        f"mutation {number}", secret_id, delivery=fields, timestamp=timestamp, **settings
    )


def main(folder, count):
    rng, verdicts = random.Random(4231), Counter()
    for start in range(0, count, CASES_IN_A_FILE):
        cases = [case(rng, number) for number in range(start, min(count, start + CASES_IN_A_FILE))]
        verdicts.update(made["expect"]["result"] for made in cases)
        write(folder / f"verify-mutations-{start}.json", cases)
    print(dict(verdicts))


main(Path(sys.argv[1]), int(sys.argv[2]))
