"""The statements that SQLite and PostgreSQL share. {now} is the database's clock, in Unix milliseconds."""

import itertools
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ._protocol import ClaimState, milliseconds

SCHEMA = (
    "CREATE TABLE IF NOT EXISTS waxmark_events_v1"
    " (event_key TEXT PRIMARY KEY, state TEXT NOT NULL, expires_at BIGINT)",
    "CREATE INDEX IF NOT EXISTS waxmark_events_v1_expiry ON waxmark_events_v1 (expires_at)",
)
WRITE = (
    "INSERT INTO waxmark_events_v1 (event_key, state, expires_at) VALUES (?, ?, {now} + ?)"
    " ON CONFLICT (event_key) DO UPDATE SET state = excluded.state, expires_at = excluded.expires_at"
)
CLAIM = WRITE + " WHERE waxmark_events_v1.expires_at <= {now}"
IS_DONE = "SELECT 1 FROM waxmark_events_v1 WHERE event_key = ? AND state = 'done'"
RELEASE = "DELETE FROM waxmark_events_v1 WHERE event_key = ? AND state = ?"
# The outer test spares a row that was claimed again after the inner one read it.
SWEEP = (
    "DELETE FROM waxmark_events_v1 WHERE expires_at <= {now} AND event_key IN"
    " (SELECT event_key FROM waxmark_events_v1 WHERE expires_at <= {now} LIMIT 256)"
)
# A sweep removes more rows than this many claims can add.
CLAIMS_PER_SWEEP = 64


class SqlStore(ABC):
    _now: str
    _placeholder: str

    def __init__(self) -> None:
        self._claims = itertools.count()
        self._lock = threading.Lock()
        # By process: a connection must be neither used nor closed after a fork.
        self._connections: dict[int, Any] = {}

    @abstractmethod
    def _connect(self) -> Any:
        """Opens a connection that commits each statement."""

    @contextmanager
    def _connection(self) -> Iterator[Any]:
        with self._lock:
            process = os.getpid()
            if process not in self._connections or getattr(self._connections[process], "closed", False):
                self._connections[process] = self._connect()
            yield self._connections[process]

    def _run(self, connection: Any, statement: str, *values: object) -> Any:
        return connection.execute(statement.format(now=self._now).replace("?", self._placeholder), values)

    def claim(self, key: str, token: str, lease: float) -> ClaimState:
        with self._connection() as connection:
            if next(self._claims) % CLAIMS_PER_SWEEP == 0:
                self._run(connection, SWEEP)
            if self._run(connection, CLAIM, key, f"claimed:{token}", milliseconds(lease)).rowcount:
                return "claimed"
            return "done" if self._run(connection, IS_DONE, key).fetchall() else "in_progress"

    def complete(self, key: str, token: str, retention: float | None) -> None:
        with self._connection() as connection:
            self._run(connection, WRITE, key, "done", milliseconds(retention))

    def release(self, key: str, token: str) -> None:
        with self._connection() as connection:
            self._run(connection, RELEASE, key, f"claimed:{token}")

    def close(self) -> None:
        """Closes the store's own connection. The next call opens another."""
        with self._lock:
            if os.getpid() in self._connections:
                self._connections.pop(os.getpid()).close()
