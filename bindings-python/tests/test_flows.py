"""Runs the scenarios that every language's receiver shares. The file explains itself."""

import asyncio
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from waxmark import AsyncReceiver, Receiver, Secret, Verifier
from waxmark.stores import AsyncRedisStore

FLOWS = json.loads((Path(__file__).parents[2] / "tests/flows/scenarios.json").read_text())


class HandlerError(Exception):
    pass


class StoreError(Exception):
    code = "store"


class NotingStore:
    def __init__(self, store, fails):
        self.store, self.fails, self.calls, self.tokens = store, fails, [], set()

    def __getattr__(self, name):
        def call(key, token, *duration):
            self.calls.append([name, key, *duration])
            self.tokens.add(token)
            if name == self.fails:
                raise StoreError
            return getattr(self.store, name)(key, token, *duration)

        return call


def matches(value, expected):
    fields = value._asdict() | {"error": getattr(value.error, "code", None)}
    return {name: fields[name] for name in expected} == expected


def run_step(step, store, deliver):
    if "wait" in step:
        return time.sleep(step["wait"])
    events, handled, noting, expect = [], [], NotingStore(store, step["store_fails"]), step["expect"]

    def handler(verified):
        handled.append(verified.event_id)
        for nested in step["handler"]["steps"]:
            run_step(nested, store, deliver)
        if step["handler"]["then"] == "raise":
            raise HandlerError
        return None if step["handler"]["then"] == "return" else step["handler"]["then"]

    secrets = [Secret(**secret) for secret in FLOWS["secrets"]]
    verifier = Verifier(secrets=secrets, observer=events.append, **step["verifier"])
    settings = dict(step["receiver"], store=noting)
    if member := settings.pop("key_member", None):
        settings["key"] = lambda verified: verified.json().get(member)
    request = (step["body"].encode(), step["headers"])
    if expect["reply"] is None:
        with pytest.raises(HandlerError):
            deliver(verifier, handler, settings, request)
    else:
        assert matches(deliver(verifier, handler, settings, request), expect["reply"])
    assert (handled, noting.calls) == (expect["handler_calls"], expect["store_calls"])
    assert re.fullmatch("([0-9a-f]{32})?", "".join(noting.tokens))
    assert all(matches(*pair) for pair in zip(events, expect["events"], strict=True))


def run_scenarios(store, deliver):
    assert FLOWS["scenarios"]
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                lambda flow: [run_step(step, store, deliver) for step in flow["steps"]], FLOWS["scenarios"]
            )
        )


def test_sync(open_store):
    def deliver(verifier, handler, settings, request):
        return Receiver(verifier, handler, **settings).receive(*request, now=FLOWS["now"])

    run_scenarios(open_store(), deliver)


def test_async(open_store):
    def deliver(verifier, handler, settings, request):
        return asyncio.run(AsyncReceiver(verifier, handler, **settings).receive(*request, now=FLOWS["now"]))

    run_scenarios(open_store(), deliver)


def test_async_handler_and_store(redis_url):
    async def main():
        loop, store = asyncio.get_running_loop(), AsyncRedisStore(redis_url)

        def deliver(verifier, handler, settings, request):
            async def awaited(verified):
                with ThreadPoolExecutor(1) as own_thread:
                    return await loop.run_in_executor(own_thread, handler, verified)

            receiving = AsyncReceiver(verifier, awaited, **settings).receive(*request, now=FLOWS["now"])
            return asyncio.run_coroutine_threadsafe(receiving, loop).result()

        await asyncio.to_thread(run_scenarios, store, deliver)
        await store.client.aclose()

    asyncio.run(main())
