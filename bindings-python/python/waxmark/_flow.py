"""Verify, then handle.

A flow is a generator that yields each call that may block. One driver makes the calls and another awaits
them, so that the sync and async receivers cannot differ.
"""

from collections.abc import AsyncGenerator, Awaitable, Callable, Generator, Mapping
from functools import partial
from typing import Any, Literal, NamedTuple

from ._errors import ConfigError, VerificationError
from ._native import Verified, Verifier
from ._observation import is_async, notify
from ._types import Body, Headers

Outcome = Literal["processed", "duplicate", "in_progress", "rejected", "store_unavailable", "handler_failed"]
Handler = Callable[[Verified], object]


class Reply(NamedTuple):
    """What to answer. `result` is what the handler returned, and `error` what was caught."""

    status: int
    headers: dict[str, str]
    body: str
    outcome: Outcome
    error: Exception | None = None
    result: Any = None


Steps = Generator[partial[Any], Any, Reply]


def reply(status: int, outcome: Outcome, error: Exception | None = None, result: object = None) -> Reply:
    return Reply(status, {"Content-Type": "text/plain; charset=utf-8"}, outcome, outcome, error, result)


def status_of(result: object) -> int | None:
    """The HTTP status in a handler's answer: a number, a response, a Flask tuple or a Lambda mapping."""
    if isinstance(result, tuple):
        return status_of(result[1]) or status_of(result[0]) if len(result) in (2, 3) else None
    if isinstance(result, Mapping):
        result = result.get("statusCode")
    status = getattr(result, "status_code", getattr(result, "status", result))
    if isinstance(status, str) and status[:3].isdecimal() and not status[3:4].strip():
        status = int(status[:3])
    return int(status) if isinstance(status, int) and 200 <= status <= 599 else None


class Flow:
    """Handles every authentic delivery. A receiver adds de-duplication."""

    namespace: str | None = None

    def __init__(self, verifier: Verifier, handler: Handler) -> None:
        if not isinstance(verifier, Verifier) or not callable(handler):
            raise TypeError("pass a Verifier, and a handler that takes the verified delivery")
        self.verifier = verifier
        self.handler = handler

    def _steps(self, body: Body, headers: Headers, **call: Any) -> Steps:
        try:
            verified = self.verifier.verify(body, headers, **call)
        except VerificationError as error:
            return self._reject(error)
        return (yield from self._accept(verified))

    def _accept(self, verified: Verified) -> Steps:
        return (yield from self._handle(verified))

    def _handle(self, verified: Verified) -> Steps:
        result = yield partial(self.handler, verified)
        if isinstance(result, Generator | AsyncGenerator):
            raise ConfigError("the handler must not be a generator: its body would never run")
        if isinstance(result, Exception):
            raise result  # Flask treats a returned error as a raised one.
        status = status_of(result) or 200
        if status in range(200, 300):
            return reply(200, "processed", result=result)
        return reply(status, "handler_failed", result=result)

    def _reject(self, error: VerificationError) -> Reply:
        self._report("rejected")
        answer = reply(413 if error.code == "body_too_large" else 401, "rejected", error)
        # Only an authentic delivery gets a window error, so a forger learns nothing from its text.
        return answer if error.skew is None else answer._replace(body=f"rejected: {error}")

    def _report(self, code: str, error: Exception | None = None) -> None:
        if self.namespace is not None:
            observer, scheme = self.verifier.observer, self.verifier.scheme
            notify(observer, "outcome", scheme, code, namespace=self.namespace, error=error)


def drive(steps: Steps) -> Reply:
    try:
        call = next(steps)
        while True:
            try:
                result = call()
                if isinstance(result, Awaitable):
                    getattr(result, "close", bool)()
                    raise ConfigError("the handler or store is async: use AsyncReceiver")
            except BaseException as error:
                call = steps.throw(error)
            else:
                call = steps.send(result)
    except StopIteration as end:
        answer: Reply = end.value
        return answer


async def drive_async(steps: Steps) -> Reply:
    import asyncio  # Slow to load, and already loaded wherever this runs.

    try:
        call = next(steps)
        while True:
            in_thread = not is_async(call.func)
            try:
                result = await asyncio.to_thread(call) if in_thread else call()
                in_thread = False
                if isinstance(result, Awaitable):
                    result = await result
            except BaseException as error:
                if in_thread and isinstance(error, asyncio.CancelledError):
                    raise  # The thread runs on, so its claim must hold until the lease ends.
                call = steps.throw(error)
            else:
                call = steps.send(result)
    except StopIteration as end:
        answer: Reply = end.value
        return answer
