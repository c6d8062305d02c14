"""The drills in which three drainers work beside the shop."""

import os
import random
import threading
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress

from databases import ERRORS
from journal import read_drainers, read_requests
from servers import accepts
from shop_drill import EVENTS, EVENTS_PER_CUT, EVENTS_PER_KILL, Drill, some_of, wait_for

DRAINERS = 3
EVENTS_PER_DRAINER_KILL = 250
EVENTS_PER_SLOW_HANDLER = 250
FAILURE_SHARE = 0.1
SLOW_SECONDS = float(os.environ.get("DRILL_SLOW_SECONDS", 20))
# An entry waits for a minute or more, so the drill brings each due time a minute nearer this often.
SECONDS_PER_MINUTE = 0.5
DRAIN_SECONDS = 600


class InboxDrill(Drill):
    @contextmanager
    def draining(self):
        """The block ends once the drainers have emptied the inbox."""
        self.drainers = [self.shop.drainer(number) for number in range(DRAINERS)]
        has_ended = threading.Event()
        clock = threading.Thread(target=self._hurry_the_clock, args=[has_ended])
        with ExitStack() as stack:
            for drainer in self.drainers:
                stack.callback(drainer.start().kill)
            clock.start()
            stack.callback(clock.join)
            stack.callback(has_ended.set)
            yield
            self.wait_until_drained()
            ended = [drainer.log.read_text()[-2000:] for drainer in self.drainers if drainer.process.poll()]
            assert not ended, "these drainers ended by themselves"

    def _hurry_the_clock(self, has_ended):
        while not has_ended.wait(SECONDS_PER_MINUTE):
            with suppress(*ERRORS):
                self.database.execute(
                    "UPDATE waxmark_inbox_v1 SET due_at = due_at - 60000 WHERE due_at > 60000"
                )

    def wait_until_drained(self, meanwhile=lambda: None):
        def is_empty():
            meanwhile()
            return not self.database.execute("SELECT 1 FROM waxmark_inbox_v1 LIMIT 1")

        wait_for(is_empty, "an empty inbox", DRAIN_SECONDS, pause=0.3)

    def kill_drainer(self, process_id=None):
        drainer = random.choice([each for each in self.drainers if process_id in (None, each.process.pid)])
        drainer.kill()
        drainer.start()
        self.faults["drainers killed"] += 1

    def report(self):
        super().report()
        self.drained = Counter(code for codes in read_drainers(self.journal).values() for code in codes)
        print(f"  the drainers' outcomes: {dict(self.drained)}")


class NoRetries(InboxDrill):
    scheme = "github"

    def play(self):
        # The database itself notes each entry, since a drainer soon deletes it.
        self.database.execute("CREATE TABLE arrivals (summary TEXT)", "INSERT INTO arrivals VALUES ('evt_0')")
        self.database.on_insert("waxmark_inbox_v1", "INSERT INTO arrivals VALUES (NEW.summary)")
        # The next order is refused. On MariaDB, that would end the handler before it could be killed.
        with suppress(*ERRORS):
            self.database.execute("INSERT INTO orders (event_id, attempt) VALUES ('refused', 0)")
        # Chance may spare a small drill, so one event is sure to lose both a worker and a drainer.
        self.kill_in_handler(self.events[1], pause=2)
        with self.draining():
            self.kill_drainer(wait_for(self._drainer_in_handler, "a drainer's handler"))
            self.sender.failure_share = FAILURE_SHARE
            faults = {
                self.kill_any_worker: EVENTS_PER_KILL,
                self.cut_connections: EVENTS_PER_CUT,
                self.kill_drainer: EVENTS_PER_DRAINER_KILL,
            }
            self.through(faults, self._send_once, first=2)
        self.arrived = set(self.events_in("SELECT summary FROM arrivals"))

    def _send_once(self, event):
        # With every worker dead, Node refuses connections at once, and that would use up the events.
        wait_for(lambda: accepts(self.shop.port), "the shop to listen")
        self.sender.post_once(event)

    def _drainer_in_handler(self):
        return next(
            (drainer for drainer, codes in read_drainers(self.journal).items() if "written" in codes), None
        )

    def why_some_never_arrived(self):
        requests = read_requests(self.journal)

        def cause_of(attempt):
            request = requests.get(attempt.number)
            if request is None:
                return "no worker verified it" if attempt.status == "no reply" else "unexplained"
            if "inbox_failed" in request.times:
                return "the inbox could not be written"
            if request.worker in self.killed and set(request.times) == {"ok"}:
                return "its worker was killed before the entry committed"
            return "unexplained"

        return Counter(
            cause_of(each)
            for each in self.sender.attempts.values()
            if f"evt_{each.event}" not in self.arrived
        )


class Deferred(InboxDrill):
    scheme = "shopify"

    def __init__(self, *arguments):
        super().__init__(*arguments, DRILL_DEFER=1)

    def play(self):
        slow = some_of(self.events[1:], EVENTS_PER_SLOW_HANDLER)
        self.sender.pauses = dict.fromkeys(slow, SLOW_SECONDS)

        def retry_the_slow_ones():
            for event in slow:
                self.sender.deliver(event, copies=1)

        with self.draining():
            self.through({}, self.sender.deliver)
            self.send_everything_again()
            self.wait_until_drained(meanwhile=retry_the_slow_ones)


class BrokerOutage(InboxDrill):
    def __init__(self, broker, *arguments):
        super().__init__(*arguments, BROKER_URL=broker.url)
        self._broker = broker

    def play(self):
        def deliver(event):
            if event == EVENTS // 3:
                self._broker.is_down = True
            self.sender.deliver(event)
            if event == 2 * EVENTS // 3:
                wait_for(lambda: self._broker.refused, "the outage to be met")
                self._broker.is_down = False

        with self.draining():
            self.through(self.every_fault() | {self.kill_drainer: EVENTS_PER_DRAINER_KILL}, deliver)
