"""Keeps each event until its endpoint answers 2xx. Each attempt is one job in DBOS's durable queue."""

import json
import time
import uuid
from collections.abc import Mapping, Sequence
from typing import Any

from database import lock_endpoint, run
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions
from endpoints import Endpoints
from sqlalchemy import Connection, Row, inspect

APPLICATION, QUEUE, WORKFLOW = "sender", "deliveries", "deliver"
# DBOS's default is pickle, with which whoever can write to the database could run code in a worker.
SERIALIZER = DBOSPortableJSONSerializer()


class Outbox:
    def __init__(self, endpoints: Endpoints) -> None:
        self.endpoints, self.engine = endpoints, endpoints.engine
        self.url = self.engine.url.render_as_string(hide_password=False)
        DBOS.migrate(self.url)
        self.queue = DBOSClient(
            system_database_url=self.url, application_name=APPLICATION, serializer=SERIALIZER, lazy=True
        )
        if self.engine.name == "sqlite":
            self._migrate_outbox_table()

    def enqueue(self, endpoint: int, event: Mapping[str, object]) -> str:
        """Gives the event's id. The body is fixed here, so that every retry has the same bytes."""
        if "event_id" in event:
            raise ValueError("an event must not set event_id: merchants drop an id that they have seen")
        event_id = f"evt_{uuid.uuid4().hex}"
        body = json.dumps({"event_id": event_id, **event}, allow_nan=False).encode()
        add = """
            INSERT INTO events SELECT :id, id, :body, 'waiting', :job, 0, :now
            FROM endpoints WHERE id = :endpoint RETURNING id"""
        # The event and its job are committed together.
        with self.engine.begin() as connection:
            job = self._add_job(connection, endpoint, event_id, delay=0)
            added = run(connection, add, id=event_id, endpoint=endpoint, body=body, job=job, now=time.time())
            if not added.all():
                raise LookupError("there is no such endpoint")
        return event_id

    def resend(self, event_id: str) -> None:
        """Sends the same id and bytes now, whatever became of the event, with a full set of retries."""
        with self.engine.begin() as connection:
            reset = "UPDATE events SET failures = 0 WHERE id = :id RETURNING endpoint"
            endpoint = run(connection, reset, id=event_id).scalar()
            if endpoint is None:
                raise LookupError("there is no such event")
            self.schedule(connection, endpoint, event_id)

    def pause(self, endpoint: int) -> None:
        """Its events are held, and use up no attempts. An attempt that has started still ends."""
        with self.engine.begin() as connection:
            lock_endpoint(connection, endpoint)
            run(connection, "INSERT INTO pauses VALUES (:id) ON CONFLICT DO NOTHING", id=endpoint)

    def resume(self, endpoint: int) -> None:
        with self.engine.begin() as connection:
            lock_endpoint(connection, endpoint)
            run(connection, "DELETE FROM pauses WHERE endpoint = :id", id=endpoint)
            held = "SELECT id FROM events WHERE state = 'held' AND endpoint = :id ORDER BY due_at"
            for event_id in run(connection, held, id=endpoint).scalars().all():
                self.schedule(connection, endpoint, event_id)

    def history(self, endpoint: int, limit: int = 100) -> Sequence[Row[Any]]:
        """The endpoint's attempts, newest first."""
        newest = "SELECT * FROM attempts WHERE endpoint = :id ORDER BY at DESC LIMIT :limit"
        with self.engine.connect() as connection:
            _require_endpoint(connection, endpoint)
            return run(connection, newest, id=endpoint, limit=limit).all()

    def undelivered(self, endpoint: int) -> Sequence[Row[Any]]:
        find = """
            SELECT id AS event, state, failures, due_at FROM events
            WHERE state IN ('waiting', 'held', 'failed') AND endpoint = :id ORDER BY due_at"""
        with self.engine.connect() as connection:
            _require_endpoint(connection, endpoint)
            return run(connection, find, id=endpoint).all()

    def schedule(self, connection: Connection, endpoint: int, event_id: str, delay: float = 0) -> None:
        """Hands the event to a new job."""
        job = self._add_job(connection, endpoint, event_id, delay)
        hand_over = "UPDATE events SET state = 'waiting', job = :job, due_at = :due_at WHERE id = :id"
        run(connection, hand_over, id=event_id, job=job, due_at=time.time() + delay)

    def close(self) -> None:
        self.queue.destroy()
        self.engine.dispose()

    def _migrate_outbox_table(self) -> None:
        """Queues the events that a release before 0.2.0 left unsent. One with no due time had failed."""
        with self.engine.begin() as connection:
            run(connection, "BEGIN IMMEDIATE")
            if not inspect(connection).has_table("outbox"):
                return
            copy = """
                INSERT INTO events SELECT 'outbox_' || id, endpoint, body, 'failed', NULL, attempts, :now
                FROM outbox"""
            run(connection, copy, now=time.time())
            waiting = "SELECT id, endpoint FROM outbox WHERE due_at IS NOT NULL ORDER BY id"
            for row in run(connection, waiting).all():
                self.schedule(connection, row.endpoint, f"outbox_{row.id}")
            run(connection, "DROP TABLE outbox")

    def _add_job(self, connection: Connection, endpoint: int, event_id: str, delay: float) -> str:
        job = f"{event_id}/{uuid.uuid4().hex}"
        options = EnqueueOptions(
            workflow_name=WORKFLOW, queue_name=QUEUE, workflow_id=job, queue_partition_key=str(endpoint)
        )
        if delay:
            options["delay_seconds"] = delay
        self.queue.enqueue_in_transaction(connection, options, job)
        return job


def _require_endpoint(connection: Connection, endpoint: int) -> None:
    if not run(connection, "SELECT 1 FROM endpoints WHERE id = :id", id=endpoint).all():
        raise LookupError("there is no such endpoint")


def event_of(job: str) -> str:
    return job.partition("/")[0]
