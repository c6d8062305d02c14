"""Prints the figures in build/bench against their targets. With --publish, it puts them in the manual."""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

from chart import draw
from pages import BUILD, ROOT, rewrite

# Each runtime's name, and the speed-up that it should have over a hand-written check.
RUNTIMES = {
    "python": ("Python", 3),
    "node": ("Node", 3),
    "php": ("PHP", 4.5),
    "ruby": ("Ruby", 6),
    "c": ("C", 1.2),
    "go": ("Go", 1.2),
    "java": ("Java", 1.2),
    "dotnet": (".NET", 1.2),
    "workerd": ("workerd", 1),
}
STORES = {"postgres": "PostgreSQL", "mysql": "MariaDB", "sqlite": "SQLite", "redis": "Redis"}
FRAMEWORKS = {
    "django": "Django",
    "sqlalchemy": "SQLAlchemy",
    "laravel": "Laravel",
    "active-record": "Active Record",
}

FIGURES = defaultdict(dict)
for path in sorted((BUILD / "bench").glob("*.jsonl")):
    for figure in map(json.loads, path.read_text().splitlines()):
        FIGURES[figure["case"]][figure["contender"]] = figure["value"]


def table(head, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])


def ratio(case, above, below, least=0, most=float("inf")):
    """A miss is in bold."""
    if above not in FIGURES[case]:
        return ""
    value = FIGURES[case][above] / FIGURES[case][below]
    if least <= value <= most:
        return f"{value:.2f}"
    # Rounding must not show a miss as its target.
    return f"**{min(value, least - 0.01) if value < least else max(value, most + 0.01):.2f}**"


def verifying():
    for runtime, (name, target) in RUNTIMES.items():
        parts = FIGURES[f"instructions {runtime}"]
        speed_ups = [
            ratio(runtime, "by-hand", "waxmark", target),
            f"{target}",
            ratio(runtime, "stripe", "waxmark"),
        ]
        counts = [f"{parts[part]:,.0f}" if parts else "" for part in ("core", "binding")]
        yield [name, f"{FIGURES[runtime]['waxmark']:.2f}", *speed_ups, *counts]


def receiving():
    for language in ("python", "node", "php", "ruby"):
        shares = {
            store: " / ".join(
                ratio(f"{language} {store} {callers}", "waxmark", "by-hand", 0.7) for callers in (1, 32)
            )
            for store in STORES | FRAMEWORKS
            if FIGURES[f"{language} {store} 1"]
        }
        frameworks = ", ".join(
            f"{name} {shares[store]}" for store, name in FRAMEWORKS.items() if store in shares
        )
        yield [RUNTIMES[language][0], *(shares.get(store, "") for store in STORES), frameworks]


def report():
    cpu = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", cpu)[1]
    schemes = [case for case, figures in FIGURES.items() if "provider" in figures]
    shares = [ratio(name, "provider", "waxmark", 0.5) for name in schemes]
    batch, inbox = (ratio(case, "larger", "smaller", most=1.3) for case in ("batch", "inbox"))
    head = ["`verify`, 1 KiB", "µs", "Speed-up over hand-written", "Target", "Over Stripe's SDK"]
    return "\n\n".join([
        f"These are from {cpu.count('processor')} virtual cores of {model}. A missed target is in bold.",
        table([*head, "Instructions in the core", "In the binding and runtime"], verifying()),
        "The whole path should run at 0.7 of hand-written code's speed. Each cell has 1 caller and then 32.",
        table(["Whole path", *STORES.values(), "Frameworks, on PostgreSQL"], receiving()),
        "A public-key or token scheme should have 0.5 of the speed of its provider's Python package.",
        table([f"`{name}`" for name in schemes], [shares]),
        f"An event in a batch of 10,000 costs {batch} times one in a batch of 1,000. Draining an entry\n"
        f"of 100,000 costs {inbox} times one of 10,000. The target for both is at most 1.3.",
    ])  # fmt: skip


def headline():
    shown = ("python", "node", "php", "ruby")
    speed_ups = ", ".join(
        f"{float(ratio(each, 'by-hand', 'waxmark')):.1f} in {RUNTIMES[each][0]}" for each in shown
    )
    return f"Verifying 1 KiB is faster than a hand-written check by a factor of {speed_ups}."


print(report())
if "--publish" in sys.argv:
    for page, text in ((ROOT / "docs/performance.md", report()), (ROOT / "README.md", headline())):
        page.write_text(rewrite(page, "make bench-publish", text))
    (ROOT / "docs/speed.svg").write_text(
        draw({name: FIGURES[runtime] for runtime, (name, _) in RUNTIMES.items()})
    )
