"""Verify, claim the event, handle it, then complete or release the claim."""

import math
import os
from collections.abc import Callable, Generator
from datetime import timedelta
from functools import partial
from types import EllipsisType
from typing import TYPE_CHECKING, Any

from ._errors import ConfigError
from ._flow import Flow, Handler, Reply, Steps, drive, drive_async, reply
from ._native import Verified, Verifier, event_key
from ._observation import is_async
from ._types import Body, Headers, Time

if TYPE_CHECKING:
    from .stores import AsyncStore, Store

# Longer than any listed sender retries.
DEFAULT_RETENTION = 7 * 86400
# Every store can hold an expiry this far off.
MAX_DURATION = 100 * 365 * 86400


def _duration(value: float | timedelta, argument: str) -> float:
    from ._convert import seconds

    number = seconds(value, argument)
    if not 0 < number <= MAX_DURATION:
        raise ConfigError(f"{argument} must be a positive number of seconds, up to 100 years")
    return number


class _Deduplicating(Flow):
    def __init__(
        self,
        verifier: Verifier,
        handler: Handler,
        *,
        store: "Store | AsyncStore",
        namespace: str,
        lease: float | timedelta = 60,
        retention: float | timedelta | EllipsisType | None = ...,
        key: Callable[[Verified], str | int | None] | None = None,
    ) -> None:
        super().__init__(verifier, handler)
        methods = [getattr(store, name, None) for name in ("claim", "complete", "release")]
        if isinstance(store, type) or not all(map(callable, methods)):
            raise ConfigError("store must be an object with claim, complete and release: see waxmark.stores")
        if not isinstance(namespace, str) or not namespace.strip() or not namespace.isprintable():
            raise ConfigError("namespace must be printable text, one for each endpoint or tenant")
        if isinstance(retention, EllipsisType):
            # Where the timestamp is not signed, the record is all that stops a replay.
            retention = DEFAULT_RETENTION if verifier.signs_timestamp else None
        self.store, self.namespace, self.key = store, namespace, key
        self.lease = _duration(lease, "lease")
        self.retention = None if retention is None else _duration(retention, "retention")
        if isinstance(self, Receiver) and (is_async(handler) or is_async(store.claim)):
            raise ConfigError("the handler or store is async: use AsyncReceiver")

    def _record_key(self, verified: Verified) -> str:
        chosen = self.key(verified) if self.key else None
        if isinstance(chosen, bool) or not isinstance(chosen, str | int | None):
            raise ConfigError(f"key must return a string, an integer or None, not {type(chosen).__name__}")
        digest = verified.event_key if chosen in (None, "") else event_key(str(chosen))
        return f"waxmark:v1:{self.namespace}:{digest}"

    def _accept(self, verified: Verified) -> Steps:
        key, token = self._record_key(verified), os.urandom(16).hex()
        try:
            state = yield partial(self.store.claim, key, token, self.lease)
            if state not in ("claimed", "in_progress", "done"):
                raise ConfigError('a store\'s claim must return "claimed", "in_progress" or "done"')
        except ConfigError:
            raise
        except Exception as error:
            self._report("store_unavailable", error)
            return reply(503, "store_unavailable", error)

        if state == "claimed":
            answer = yield from self._handle_claimed(verified, key, token)
        elif state == "done":
            answer = reply(200, "duplicate")
        else:
            answer = reply(409, "in_progress")
            answer.headers["Retry-After"] = str(math.ceil(self.lease))
        self._report(answer.outcome)
        return answer

    def _handle_claimed(self, verified: Verified, key: str, token: str) -> Steps:
        release = partial(self.store.release, key, token)
        try:
            answer = yield from self._handle(verified)
        except GeneratorExit:
            raise
        except BaseException:
            yield from self._attempt(release, "release_failed")
            self._report("handler_failed")
            raise
        if answer.outcome == "handler_failed":
            return answer._replace(error=(yield from self._attempt(release, "release_failed")))
        complete = partial(self.store.complete, key, token, self.retention)
        return answer._replace(error=(yield from self._attempt(complete, "complete_failed")))

    def _attempt(self, call: partial[Any], code: str) -> Generator[partial[Any], Any, Exception | None]:
        """The handler has run, so the store's failure is reported and does not change the answer."""
        try:
            yield call
        except Exception as error:
            self._report(code, error)
            return error
        return None


class Receiver(_Deduplicating):
    """Calls `handler` once for each authentic event. `retention=None` keeps records for good."""

    def receive(
        self,
        body: Body,
        headers: Headers,
        *,
        now: Time | None = None,
        url: str | None = None,
        method: str | None = None,
    ) -> Reply:
        """Returns the reply to send. The handler's exception goes on to the caller."""
        return drive(self._steps(body, headers, now=now, url=url, method=method))


class AsyncReceiver(_Deduplicating):
    """A `Receiver` for asyncio. A handler or store that is not async runs in a thread."""

    async def receive(
        self,
        body: Body,
        headers: Headers,
        *,
        now: Time | None = None,
        url: str | None = None,
        method: str | None = None,
    ) -> Reply:
        """Returns the reply to send. The handler's exception goes on to the caller."""
        return await drive_async(self._steps(body, headers, now=now, url=url, method=method))
