"""Ready-made observers. Each imports its metrics library only when it is built."""

from abc import ABC, abstractmethod
from typing import Any
from weakref import WeakKeyDictionary

from ._observation import Observation

__all__ = ["OpenTelemetryObserver", "PrometheusObserver"]

VERIFICATIONS = "waxmark_verifications_total"
SECRET_MATCHES = "waxmark_secret_matches_total"
OUTCOMES = "waxmark_receiver_outcomes_total"
COUNTERS = {
    VERIFICATIONS: ("Verifications, by result", ("scheme", "result")),
    SECRET_MATCHES: ("Signatures that matched, by secret", ("scheme", "secret_id")),
    OUTCOMES: ("Deliveries, by the receiver's outcome", ("namespace", "outcome")),
}
SKEW = "waxmark_clock_skew_seconds"
SKEW_HELP = "Distance between a delivery's timestamp and the clock"
SKEW_BUCKETS = (1, 5, 15, 30, 60, 120, 300, 900, 3600)


class _Metrics(ABC):
    def __call__(self, event: Observation) -> None:
        if event.kind == "outcome":
            return self._count(OUTCOMES, event.namespace or "", event.code)
        self._count(VERIFICATIONS, event.scheme, event.code)
        if event.secret_id is not None:
            self._count(SECRET_MATCHES, event.scheme, event.secret_id)
        if event.skew is not None:
            self._record_skew(event.scheme, abs(event.skew))

    @abstractmethod
    def _count(self, name: str, *labels: str) -> None: ...

    @abstractmethod
    def _record_skew(self, scheme: str, seconds: int) -> None: ...


# A registry refuses a second metric of one name, so its observers share theirs.
_registered: WeakKeyDictionary[Any, tuple[Any, Any]] = WeakKeyDictionary()


class PrometheusObserver(_Metrics):
    """Feeds `prometheus_client`, on its default registry unless another is given."""

    def __init__(self, registry: Any = None) -> None:
        from prometheus_client import REGISTRY, Counter, Histogram

        registry = registry or REGISTRY
        if registry not in _registered:
            _registered[registry] = (
                {name: Counter(name, *about, registry=registry) for name, about in COUNTERS.items()},
                Histogram(
                    SKEW,
                    SKEW_HELP,
                    ["scheme"],
                    registry=registry,
                    buckets=SKEW_BUCKETS,
                ),
            )
        self._counters, self._skew = _registered[registry]

    def _count(self, name: str, *labels: str) -> None:
        self._counters[name].labels(*labels).inc()

    def _record_skew(self, scheme: str, seconds: int) -> None:
        self._skew.labels(scheme).observe(seconds)


class OpenTelemetryObserver(_Metrics):
    """Feeds an OpenTelemetry meter."""

    def __init__(self, meter: Any = None) -> None:
        from opentelemetry.metrics import get_meter

        meter = meter or get_meter("waxmark")
        self._counters = {
            name: meter.create_counter(name, description=about[0]) for name, about in COUNTERS.items()
        }
        self._skew = meter.create_histogram(
            SKEW, "s", SKEW_HELP, explicit_bucket_boundaries_advisory=SKEW_BUCKETS
        )

    def _count(self, name: str, *labels: str) -> None:
        self._counters[name].add(1, dict(zip(COUNTERS[name][1], labels, strict=True)))

    def _record_skew(self, scheme: str, seconds: int) -> None:
        self._skew.record(seconds, {"scheme": scheme})
