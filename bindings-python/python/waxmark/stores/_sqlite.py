import os
import sqlite3

from .._errors import ConfigError
from ._sql import SCHEMA, SqlStore


class SqliteStore(SqlStore):
    """A file that the threads and processes of one machine share."""

    _now = "CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)"
    _placeholder = "?"

    def __init__(self, path: str | os.PathLike[str]) -> None:
        super().__init__()
        if not os.fspath(path):
            raise ConfigError("the SQLite path is empty: check the variable that holds it")
        self._path = path if path == ":memory:" else os.path.abspath(os.path.expanduser(path))
        try:
            self._connect().close()
        except sqlite3.Error as error:
            raise ConfigError(f"cannot use {self._path!r} as a SQLite store: {error}") from error

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, timeout=10, isolation_level=None, check_same_thread=False)
        for statement in SCHEMA:
            connection.execute(statement)
        return connection
