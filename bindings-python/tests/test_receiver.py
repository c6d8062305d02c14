"""What is particular to Python's receivers."""

import asyncio
import math
import threading
from http import HTTPStatus
from types import SimpleNamespace

import pytest
from signed import BODY, SECRET, sign
from waxmark import AsyncReceiver, ConfigError, Receiver, Verifier
from waxmark.stores import AsyncRedisStore, MemoryStore

verifier = Verifier("timestamped", SECRET)


def build(handler, kind=Receiver, **settings):
    return kind(verifier, handler, **{"store": MemoryStore(), "namespace": "orders"} | settings)


async def async_handler(verified):
    pass


def generator_handler(verified):
    yield


async def async_generator_handler(verified):
    yield


def test_a_returned_error_is_raised():
    receiver = build(lambda verified: OSError())
    with pytest.raises(OSError):
        receiver.receive(BODY, sign())
    assert len(receiver.store) == 0


def test_a_handler_that_would_not_run_is_refused():
    with pytest.raises(ConfigError, match="AsyncReceiver"):
        build(async_handler)
    with pytest.raises(ConfigError, match="AsyncReceiver"):
        build(print, store=AsyncRedisStore("redis://127.0.0.1"))
    for handler in (lambda verified: async_handler(verified), generator_handler, async_generator_handler):
        receiver = build(handler)
        with pytest.raises(ConfigError, match="handler"):
            receiver.receive(BODY, sign())
        assert len(receiver.store) == 0


@pytest.mark.parametrize(
    "settings",
    [
        {"store": None},
        {"store": MemoryStore},
        {"namespace": " "},
        {"namespace": "a\n"},
        {"lease": 0},
        {"lease": math.nan},
        {"retention": -1},
    ],
)
def test_wrong_settings_are_named(settings):
    with pytest.raises(ConfigError, match=next(iter(settings))):
        build(print, **settings)


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (HTTPStatus.BAD_GATEWAY, 502),
        (SimpleNamespace(status_code=500), 500),
        (SimpleNamespace(status=503), 503),
        (("no", 422), 422),
        (("no", "500 INTERNAL SERVER ERROR", {}), 500),
        ((SimpleNamespace(status_code=500), {}), 500),
        ({"statusCode": 500}, 500),
        ({"status": 500}, 200),
        (SimpleNamespace(status="paid"), 200),
        (150, 200),
        (False, 200),
        ("ok", 200),
    ],
)
def test_a_handlers_answer(answer, status):
    reply = build(lambda verified: answer).receive(BODY, sign())
    assert (reply.status, reply.outcome) == (status, "processed" if status == 200 else "handler_failed")
    assert reply.result is answer


def test_cancelling_releases_a_claim_unless_its_handler_runs_on():
    started, finish = threading.Event(), threading.Event()

    async def sleeping(verified):
        started.set()
        await asyncio.sleep(60)

    async def records_after_cancelling(handler):
        started.clear()
        receiver = build(handler, AsyncReceiver)
        task = asyncio.create_task(receiver.receive(BODY, sign()))
        await asyncio.to_thread(started.wait)
        task.cancel()
        await asyncio.wait([task])
        assert task.cancelled()
        return len(receiver.store)

    async def main():
        assert await records_after_cancelling(sleeping) == 0
        try:
            assert await records_after_cancelling(lambda verified: (started.set(), finish.wait())) == 1
        finally:
            finish.set()

    asyncio.run(main())
