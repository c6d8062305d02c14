from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from .._errors import ConfigError
from ._sql import SCHEMA, SqlStore


class PostgresStore(SqlStore):
    """Takes a connection string, a `psycopg_pool.ConnectionPool`, or a psycopg connection in autocommit."""

    _now = "(extract(epoch FROM statement_timestamp()) * 1000)::bigint"
    _placeholder = "%s"

    def __init__(self, source: Any) -> None:
        import psycopg

        super().__init__()
        is_connection = isinstance(source, psycopg.Connection)
        if is_connection and not source.autocommit:
            raise ConfigError("the connection must be in autocommit, or other workers could not see a claim")
        if not (is_connection or isinstance(source, str) or hasattr(source, "__enter__")):
            raise ConfigError(
                "pass a connection string, or a pool or connection of psycopg that is not async"
            )
        if isinstance(source, str) and not source.strip():
            raise ConfigError("the connection string is empty: check the variable that holds it")
        self._source = source
        self._has_table = False

    def _connect(self) -> Any:
        import psycopg

        return psycopg.connect(self._source.strip(), autocommit=True, connect_timeout=5)

    @contextmanager
    def _connection(self) -> Iterator[Any]:
        lent: AbstractContextManager[Any]
        if isinstance(self._source, str):
            lent = super()._connection()
        else:
            lent = (
                self._source.connection() if hasattr(self._source, "getconn") else nullcontext(self._source)
            )
        with lent as connection:
            if not self._has_table:
                _make_table(connection)
                self._has_table = True
            yield connection


def _make_table(connection: Any) -> None:
    with connection.transaction():
        # Looking first lets a role without CREATE use a table that was made for it.
        if not connection.execute("SELECT 1 WHERE to_regclass('waxmark_events_v1') IS NOT NULL").fetchall():
            # IF NOT EXISTS alone fails when two workers start together.
            connection.execute("SELECT pg_advisory_xact_lock(hashtext('waxmark_events_v1'))")
            for statement in SCHEMA:
                connection.execute(statement)
