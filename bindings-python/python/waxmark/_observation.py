"""What an observer is told."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from ._errors import ConfigError


class Observation(NamedTuple):
    """A verification's result or a receiver's outcome. Nothing in it is text from the request."""

    kind: Literal["verification", "outcome"]
    scheme: str
    code: str
    secret_id: str | None = None
    skew: int | None = None
    namespace: str | None = None
    error: Exception | None = None


Observer = Callable[[Observation], object]


def is_async(function: object) -> bool:
    import inspect  # Slow to load, and a plain verifier never needs it.

    return inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(type(function).__call__)


def check(observer: object) -> None:
    if not callable(observer):
        raise TypeError(f"observer must be callable, not {type(observer).__name__}")
    if is_async(observer):
        raise ConfigError("observer must not be async: nothing would await it")


def notify(observer: Observer | None, *fields: Any, **named: Any) -> None:
    """An observer's failure is logged, and never changes a verdict."""
    try:
        if observer is not None:
            observer(Observation(*fields, **named))
    except Exception:
        import logging

        logging.getLogger("waxmark").exception("the observer failed")
