"""Keeps each event until its endpoint answers 2xx."""

import http.client
import json
import logging
import time
import uuid
from collections.abc import Mapping, Sequence

from endpoints import Endpoints
from transport import ForbiddenUrlError, post

# About three days in all, which is well inside a receiver's seven days of records.
RETRY_DELAYS = (5, 60, 300, 1800, 7200, 6 * 3600, 16 * 3600, 24 * 3600, 24 * 3600)
log = logging.getLogger("sender")


class Outbox:
    def __init__(
        self,
        endpoints: Endpoints,
        *,
        allow_loopback: bool = False,
        retry_delays: Sequence[float] = RETRY_DELAYS,
    ) -> None:
        self._endpoints, self._allow_loopback, self._retry_delays = endpoints, allow_loopback, retry_delays

    def enqueue(self, endpoint: int, event: Mapping[str, object]) -> None:
        """The body is fixed here, so that every retry has the same bytes and the same event_id."""
        body = json.dumps({"event_id": f"evt_{uuid.uuid4().hex}", **event}).encode()
        with self._endpoints.transaction() as database:
            if not database.execute(
                "INSERT INTO outbox SELECT NULL, id, ?, 0, 0 FROM endpoints WHERE id = ?", (body, endpoint)
            ).rowcount:
                raise LookupError("there is no such endpoint")

    def deliver_due(self) -> list[int | None]:
        """Makes one attempt at each due event, and gives the statuses: None where no answer came."""
        with self._endpoints.transaction() as database:
            due = (
                "SELECT id, endpoint, body, attempts FROM outbox WHERE due_at <= ? ORDER BY due_at LIMIT 100"
            )
            rows = database.execute(due, (time.time(),)).fetchall()
        return [self._attempt(*row) for row in rows]

    def _attempt(self, row: int, endpoint: int, body: bytes, attempts: int) -> int | None:
        status = self._send(endpoint, body)
        with self._endpoints.transaction() as database:
            if status in range(200, 300):
                database.execute("DELETE FROM outbox WHERE id = ?", (row,))
            else:
                # After the last retry the row stays, with no due time, for someone to look at.
                due_at = (
                    time.time() + self._retry_delays[attempts] if attempts < len(self._retry_delays) else None
                )
                database.execute(
                    "UPDATE outbox SET attempts = attempts + 1, due_at = ? WHERE id = ?", (due_at, row)
                )
        return status

    def _send(self, endpoint: int, body: bytes) -> int | None:
        # Signed afresh each time: the timestamp must be new, and the secrets may be.
        url, signers = self._endpoints.signers(endpoint)
        headers = {"Content-Type": "application/json"}
        for signer in signers:
            headers |= signer.sign(body)
        try:
            return post(url, body, headers, self._allow_loopback)
        except (OSError, ValueError, http.client.HTTPException, ForbiddenUrlError) as error:
            log.warning("endpoint %d: %r", endpoint, error)
            return None
