"""What a test holds: one receiver in a shop, with a namespace of its own."""

import http.client
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from urllib.parse import urlencode

import pytest
from callbacks import ORDER, PATIENCE, Gate
from deliveries import event, label_in
from senders import secret_of
from shop import read_forms


@dataclass(frozen=True)
class Reply:
    status: int
    text: str
    headers: object = field(default=None, compare=False, repr=False)


PROCESSED, DUPLICATE = Reply(200, "processed"), Reply(200, "duplicate")
IGNORED, DEFERRED = Reply(200, "ignored"), Reply(200, "deferred")
REJECTED, BUSY = Reply(401, "rejected"), Reply(409, "in_progress")
FAILED, UNAVAILABLE = Reply(500, "handler_failed"), Reply(503, "store_unavailable")

# A test runs on each shop's first store that has what it `needs`, or else on `every_store` that has.
needs, every_store = pytest.mark.needs, pytest.mark.every_store


class ShopRaised(Exception):
    pass


def eventually(check):
    deadline = time.monotonic() + PATIENCE
    while not check():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


class Endpoint:
    def __init__(self, rig, store):
        self.rig, self.store, self.shop = rig, store, store.shop
        self.database = rig.database(store.dialect)
        self.test = uuid.uuid4().hex
        self.settings = {"store": store.name, "dialect": store.dialect, **self.database.settings}
        # The long timeout is for a busy machine.
        self.configure(scheme="timestamped", namespace=self.test, store_timeout=30)
        self.patience = PATIENCE
        self.threads = ThreadPoolExecutor(16)
        # The instructions of each stage, or a function that gives them for an event's label.
        self.steps = {"handler": [ORDER], "after": []}
        self.next_steps = {"handler": [], "after": []}
        self.calls, self.fetched = [], []
        self.fetch = lambda url: None
        rig.start(self.shop)
        rig.callbacks.endpoint = self
        self.journal_start = self.shop.journal.stat().st_size

    def configure(self, **settings):
        if settings.get("scheme") and "secret" not in settings:
            self.settings["secret"] = secret_of(settings["scheme"])
        self.settings |= settings

    def use_database(self, database):
        self.database = database
        self.configure(**database.settings)

    def warm_up(self):
        """Has the store connect and make its records' table, with an event that the test does not see."""
        steps, self.steps["handler"] = self.steps["handler"], []
        warm = event(uuid.uuid4().hex, self.settings["scheme"])
        eventually(lambda: self.deliver(warm, namespace="warm-up").status == 200)
        self.steps["handler"] = steps
        self.calls.clear()
        self.journal_start = self.shop.journal.stat().st_size

    def restart(self):
        self.shop.kill()
        self.rig.start(self.shop)

    # Requests

    def header(self, **changes):
        settings = {name: value for name, value in (self.settings | changes).items() if value is not None}
        return urlencode({name: int(on) if isinstance(on, bool) else on for name, on in settings.items()})

    def request(self, method, path, body=None, headers=(), **changes):
        with closing(http.client.HTTPConnection("127.0.0.1", self.shop.port, self.patience)) as connection:
            connection.request(method, path, body, {"X-Shop": self.header(**changes), **dict(headers)})
            response = connection.getresponse()
            return Reply(response.status, response.read().decode(), response.headers)

    def deliver(self, delivery, *steps, **changes):
        """`delivery` may be an event's label. `steps` replace the handler's, for one call."""
        if isinstance(delivery, str):
            delivery = event(delivery, self.settings["scheme"])
        query = delivery.call.get("query")
        headers = [("Content-Type", "application/json"), *delivery.headers]
        if steps:
            self.next_steps["handler"].append(steps)
        try:
            path = f"/webhooks?{query}" if query else "/webhooks"
            return self.request(delivery.call.get("method", "POST"), path, delivery.body, headers, **changes)
        finally:
            if steps:
                self.next_steps["handler"].clear()

    def deliver_until_acknowledged(self, delivery):
        eventually(lambda: self.deliver(delivery).status == 200)

    @contextmanager
    def paused(self, action, before=(ORDER,), then=(), stage="handler", **changes):
        """Holds a handler between two lists of steps. `action` is a delivery, or a function to call."""
        gate = Gate()
        self.next_steps[stage].append([*before, gate, *then])
        future = self.threads.submit(action if callable(action) else lambda: self.deliver(action, **changes))
        try:
            eventually(lambda: gate.arrivals or future.done())
            assert gate.arrivals, f"the handler did not reach its gate: {future.result()}"
            yield future
        finally:
            gate.open()
            future.exception()

    def at_once(self, *functions):
        return [future.result() for future in [self.threads.submit(function) for function in functions]]

    # The operator's calls

    def call(self, route, **arguments):
        reply = self.request("POST", f"/{route}", b"", **arguments)
        if reply.status != 200:
            raise ShopRaised(reply.text)
        return read_forms(reply.text)

    def ask(self, route, **arguments):
        [answer] = self.call(route, **arguments) or [{}]
        return answer

    def counts(self, route, **arguments):
        return {name: int(count) for name, count in self.ask(route, **arguments).items()}

    def status(self, **name):
        return self.ask("status", **name).get("status")

    def forget(self, **name):
        return bool(self.counts("forget", **name)["forgotten"])

    def list(self, **changes):
        return self.call("list", **changes)

    def listed(self, **changes):
        return [entry.get("event_id") for entry in self.list(**changes)]

    def drain(self, **changes):
        return self.counts("drain", **changes)

    def retry(self, **name):
        return self.counts("retry", **name)

    def discard(self, **name):
        return self.counts("discard", **name)["count"]

    # What the shop asks of the suite

    def instruct(self, call):
        self.calls.append(call)
        stage, label = call["stage"], label_in(call.get("body", ""))
        steps = self.next_steps[stage].pop(0) if self.next_steps[stage] else self.steps[stage]
        lines = (self.instruction(step, label) for step in (steps(label) if callable(steps) else steps))
        return "\n".join(filter(None, lines))

    def instruction(self, step, label):
        if isinstance(step, Gate):
            return self.rig.callbacks.instruction_for(step)
        if step == ORDER:
            return self.store.transactional and f"sql INSERT INTO orders VALUES ('{self.test}', '{label}')"
        return step

    def serve_fetch(self, url):
        self.fetched.append(url)
        return self.fetch(url)

    # What happened

    def runs(self, stage="handler"):
        return [label_in(call.get("body", "")) for call in self.calls if call["stage"] == stage]

    def orders(self):
        return self.database.orders(self.test)

    def journal(self, kind):
        return [line for line in self.shop.read_journal(self.journal_start) if line["kind"] == kind]

    def logged(self, text):
        """The log's lines whose message or cause holds the text."""
        return [line for line in self.journal("log") if text in f"{line['message']} {line.get('cause')}"]

    def values_read(self):
        return [line.get("value") for line in self.journal("read")]

    def outcomes(self):
        return [line["code"] for line in self.journal("outcome")]

    # The store's own data

    def record_key(self, event_key=""):
        return f"waxmark:v1:{self.settings['namespace']}:{event_key}"

    def records(self):
        return self.database.records(self.record_key())

    def expire_records(self):
        for key, (state, _) in self.records().items():
            self.database.put_record(self.record_key(key), state, 1)

    def entries(self):
        return self.database.entries(self.settings["namespace"])

    def edit_entries(self, **columns):
        for entry in self.entries():
            self.database.edit_entry(entry["event_key"], **columns)

    def make_due(self):
        self.edit_entries(due_at=1, busy_until=0)
