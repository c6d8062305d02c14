import os

import psycopg
import pytest
import redis
from waxmark.stores import MemoryStore, PostgresStore, RedisStore, SqliteStore


@pytest.fixture
def redis_url():
    url = os.environ["WAXMARK_TEST_REDIS_URL"]
    redis.Redis.from_url(url).flushall()
    return url


@pytest.fixture
def postgres_url():
    url = os.environ["WAXMARK_TEST_POSTGRES_URL"]
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("DROP TABLE IF EXISTS waxmark_events_v1")
    return url


@pytest.fixture(params=["memory", "sqlite", "redis", "postgres"])
def open_store(request, tmp_path):
    """Each call opens the same, at first empty, store."""
    if request.param == "memory":
        store = MemoryStore()
        return lambda: store
    if request.param == "sqlite":
        return lambda: SqliteStore(tmp_path / "events.db")
    url = request.getfixturevalue(f"{request.param}_url")
    return lambda: {"redis": RedisStore, "postgres": PostgresStore}[request.param](url)
