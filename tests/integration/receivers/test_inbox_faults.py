"""The inbox under races, crashes, bad data and size."""

import pytest
from callbacks import ORDER, RAISE
from databases import DAY, now
from deliveries import key_of
from endpoint import DEFERRED, PROCESSED, eventually, every_store, needs


def defer(endpoint, labels, **changes):
    assert {endpoint.deliver(label, defer=True, **changes) for label in labels} == {DEFERRED}


@every_store
def test_drainers_race_with_the_senders_retries_and_each_event_runs_once(endpoint):
    labels = list("ABCDE")
    defer(endpoint, labels)
    endpoint.at_once(*[endpoint.drain] * 3, lambda: [endpoint.deliver(label) for label in reversed(labels)])
    assert (sorted(endpoint.runs()), endpoint.list()) == (labels, [])


@needs("postgres")
def test_an_event_that_is_running_elsewhere_uses_up_no_attempt(endpoint):
    endpoint.deliver("A", RAISE)
    with endpoint.paused("A", then=[RAISE]):
        assert endpoint.retry() == {"in_progress": 1}
        assert endpoint.list()[0]["attempts"] == "1"


@needs("transactional")
def test_a_worker_that_is_killed_loses_no_event_of_a_sender_that_does_not_retry(endpoint):
    endpoint.configure(scheme="github")
    with endpoint.paused("A"):
        endpoint.restart()
    assert (endpoint.orders(), len(endpoint.list())) == ([], 1)
    eventually(lambda: endpoint.retry() == {"processed": 1})
    assert (endpoint.orders(), endpoint.list()) == (["A"], [])


@needs("durable")
def test_an_event_whose_handler_kills_its_worker_uses_up_its_attempts(endpoint):
    endpoint.deliver("A", RAISE)
    endpoint.edit_entries(attempts=23, due_at=1)
    with endpoint.paused(endpoint.drain):
        endpoint.restart()
    [entry] = endpoint.list()
    assert (entry["attempts"], entry["state"], endpoint.drain()) == ("24", "failed", {})


@every_store
@needs("durable")
def test_entries_that_cannot_be_read_are_marked_failed_and_stop_no_drain(endpoint):
    defer(endpoint, "ABCD")
    damage = {"A": {"entry": "{not json"}, "B": {"summary": "[]"}, "C": {"entry": '{"format": 2}'}}
    for label, columns in damage.items():
        endpoint.database.edit_entry(endpoint.record_key(key_of(label)), **columns)
    assert (endpoint.drain(), endpoint.runs()) == ({"unreadable": 3, "processed": 1}, ["D"])
    assert [(entry["state"], entry["error"]) for entry in endpoint.list()] == [
        ("failed", "UnreadableEntry")
    ] * 3
    assert len(endpoint.logged("cannot be read")) == 3


@every_store
def test_a_namespace_never_sees_the_entries_of_another(endpoint):
    endings = ["a", "A", "á", "a ", "a:", "a:b", "%", "_", "*", "' OR ''='"]
    names = {f"N{number}": endpoint.test + ending for number, ending in enumerate(endings)}
    for label, name in names.items():
        defer(endpoint, [label], namespace=name)
    assert {label: endpoint.listed(namespace=name) for label, name in names.items()} == {
        label: [f"evt_{label}"] for label in names
    }
    assert (endpoint.list(), endpoint.discard(id="evt_N0"), endpoint.retry()) == ([], 0, {})
    found = [line["namespace"] for line in endpoint.call("namespaces")]
    assert sorted(name for name in found if name.startswith(endpoint.test)) == sorted(names.values())


@every_store
@needs("server")
def test_drain_reports_a_store_that_is_down_and_loses_nothing(endpoint, proxy):
    defer(endpoint, "A")
    proxy.down()
    reply = endpoint.request("POST", "/drain", b"", store_timeout=0.2)
    assert reply.status == 500 or "store_unavailable" in reply.text
    assert endpoint.drain(port=endpoint.database.port) == {"processed": 1}


COPY_ENTRY = """
INSERT INTO waxmark_inbox_v1
WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count})
SELECT substr(event_key, 1, length(event_key) - 8) || (10000000 + n), namespace, NULL, stage, attempts,
received_at - n / 300, CASE WHEN n IN {due} THEN 1 ELSE due_at END, 0, error, summary, entry
FROM waxmark_inbox_v1, numbers WHERE event_key = ?"""


@pytest.fixture
def large_inbox(endpoint, pytestconfig):
    """Ten of its entries are due, and hundreds share each millisecond, so that pages end inside a tie."""
    count = pytestconfig.option.entries
    endpoint.patience += count / 100
    endpoint.deliver("A", RAISE)
    endpoint.edit_entries(due_at=now() + DAY)
    due = tuple(count * tenth // 10 for tenth in range(1, 11))
    endpoint.database.query(COPY_ENTRY.format(count=count, due=due), endpoint.record_key(key_of("A")))
    yield count + 1
    endpoint.database.query("DELETE FROM waxmark_inbox_v1 WHERE namespace = ?", endpoint.test)


@needs("sql", "transactional")
def test_a_large_inbox_is_listed_and_drained_in_bounded_memory(endpoint, large_inbox):
    before = endpoint.shop.peak_mebibytes()
    assert endpoint.counts("count") == {"count": large_inbox}
    assert endpoint.drain() == {"processed": 10}
    growth = endpoint.shop.peak_mebibytes() - before
    print(f"{endpoint.shop.name} grew by {growth} MiB")
    # A million rows hold over 300 MiB of text.
    assert growth < 150


@needs("transactional")
def test_a_handler_that_fails_in_a_drain_has_its_work_rolled_back(endpoint):
    defer(endpoint, "AB")
    endpoint.steps["handler"] = [ORDER, RAISE]
    assert (endpoint.drain(), endpoint.orders()) == ({"handler_failed": 2}, [])
    assert endpoint.deliver("A", ORDER) == PROCESSED
