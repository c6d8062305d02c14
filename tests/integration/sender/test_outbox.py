"""Retries, history, resending and pausing."""

import email.utils
import json
import logging
import time
import uuid

import pytest
from attempts import attempt
from by_hand import EVENT, answering, deliver, job_of, run_next_job, signed_by
from database import run
from recorder import serving
from worker import HISTORY_SECONDS, sweep


def states(outbox, endpoint):
    return [(event.state, event.failures) for event in outbox.undelivered(endpoint)]


def test_a_retry_has_the_same_body_and_a_fresh_signature(outbox, endpoints):
    statuses = iter([503, 307, 200])
    with serving(lambda *_: next(statuses)) as (url, requests):
        endpoint, old, _ = endpoints.add(url)
        event_id = deliver(outbox, endpoint, (0, 0)).event
        new = endpoints.rotate(endpoint, overlap=0, key=str(uuid.uuid4())).secret
        run_next_job(outbox, event_id, (0, 0))
        run_next_job(outbox, event_id, (0, 0))
    assert len({(request.path, request.body) for request in requests}) == 1
    assert json.loads(requests[0].body) == {"event_id": event_id, **EVENT}
    assert [signed_by(request, old) for request in requests] == [True, False, False]
    assert [signed_by(request, new) for request in requests] == [False, True, True]
    assert [line.status for line in outbox.history(endpoint)] == [200, 307, 503]
    assert states(outbox, endpoint) == []


def test_a_refused_event_leaves_no_job(outbox, endpoints):
    endpoint = endpoints.add("https://shop.example/").endpoint
    with pytest.raises(ValueError, match="must not set event_id"):
        outbox.enqueue(endpoint, {"event_id": None})
    with pytest.raises(LookupError):
        outbox.enqueue(endpoint + 1, EVENT)
    for read in (outbox.history, outbox.undelivered):
        with pytest.raises(LookupError, match="no such endpoint"):
            read(endpoint + 1)
    with pytest.raises(LookupError):
        outbox.resend("evt_unknown")
    with pytest.raises(LookupError):
        outbox.pause(endpoint + 1)
    assert outbox.queue.list_workflows() == []


def test_an_event_is_kept_after_its_last_retry_and_can_be_resent(outbox, endpoints):
    statuses = iter([500, 500, 500, 200, 200])
    with serving(lambda *_: next(statuses)) as (url, requests):
        endpoint = endpoints.add(url).endpoint
        event_id = deliver(outbox, endpoint, (0,)).event
        run_next_job(outbox, event_id, (0,))
        assert states(outbox, endpoint) == [("failed", 2)]
        outbox.resend(event_id)
        run_next_job(outbox, event_id, (0,))
        assert states(outbox, endpoint) == [("waiting", 1)]
        for _ in range(2):
            outbox.resend(event_id)
            run_next_job(outbox, event_id)
    assert [request.body for request in requests] == [requests[0].body] * 5


def test_a_job_that_was_replaced_or_has_finished_sends_nothing(outbox, endpoints):
    with serving(lambda *_: 200) as (url, requests):
        event_id = outbox.enqueue(endpoints.add(url).endpoint, EVENT)
        replaced = job_of(outbox, event_id)
        outbox.resend(event_id)
        current = job_of(outbox, event_id)
        attempt(outbox, replaced, ())
        assert requests == []
        attempt(outbox, current, ())
        attempt(outbox, current, ())
    assert len(requests) == 1


def test_a_paused_endpoints_events_are_held(outbox, endpoints):
    with serving(lambda *_: 200) as (url, requests):
        paused, other = endpoints.add(url).endpoint, endpoints.add(url).endpoint
        outbox.pause(paused)
        outbox.pause(paused)
        event_id = outbox.enqueue(paused, EVENT)
        run_next_job(outbox, event_id)
        assert (states(outbox, paused), requests) == ([("held", 0)], [])
        assert deliver(outbox, other).status == 200
        outbox.resume(paused)
        run_next_job(outbox, event_id)
    assert [(line.event, line.status) for line in outbox.history(paused)] == [(event_id, 200)]


@pytest.mark.parametrize(
    ("retry_after", "delay"),
    [("600", 600), ("1", 100), ("9" * 400, 3600), ("soon", 100), ("-5", 100), ("{date}", 900)],
    ids=lambda value: str(value)[:6],
)
def test_retry_after_is_honoured_within_a_bound(outbox, endpoints, retry_after, delay):
    value = retry_after.format(date=email.utils.formatdate(time.time() + 900, usegmt=True))
    with answering(f"HTTP/1.1 503 Busy\r\nRetry-After: {value}\r\n\r\n") as (url, _):
        event_id = deliver(outbox, endpoints.add(url).endpoint, (100,)).event
    [retry] = outbox.queue.list_workflows(workflow_ids=[job_of(outbox, event_id)])
    assert retry.delay_until_epoch_ms / 1000 - time.time() == pytest.approx(delay, abs=60)


def test_an_attempt_is_logged_without_the_merchants_text(outbox, endpoints, caplog):
    caplog.set_level(logging.INFO, "sender")
    date = email.utils.formatdate(time.time() + 3600, usegmt=True)
    with answering(f"HTTP/1.1 401 No\r\nDate: {date}\r\n\r\n") as (url, _):
        line = deliver(outbox, endpoints.add(url).endpoint)
    assert line.skew == pytest.approx(3600, abs=60)
    assert f"status=401 error=None seconds={line.seconds} skew={line.skew:.0f}" in caplog.text
    with answering("hunter2\r\n\r\n") as (url, _):
        line = deliver(outbox, endpoints.add(url).endpoint)
    assert (line.status, line.error) == (None, "BadStatusLine")
    assert "hunter2" not in caplog.text


def test_the_sweep_deletes_old_history_and_no_undelivered_event(outbox, endpoints):
    statuses = iter([200, 500, 200])
    with serving(lambda *_: next(statuses)) as (url, _):
        endpoint = endpoints.add(url).endpoint
        _, failed = deliver(outbox, endpoint).event, deliver(outbox, endpoint).event
        with outbox.engine.begin() as connection:
            run(connection, "UPDATE events SET due_at = due_at - :age", age=HISTORY_SECONDS + 100)
            run(connection, "UPDATE attempts SET at = at - :age", age=HISTORY_SECONDS + 100)
        recent = deliver(outbox, endpoint).event
    sweep(outbox, lease=30)
    with outbox.engine.connect() as connection:
        assert set(run(connection, "SELECT id FROM events").scalars()) == {failed, recent}
    assert [line.event for line in outbox.history(endpoint)] == [recent]
