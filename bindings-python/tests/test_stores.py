"""The stores among the application's own pools, forks and instrumentation."""

import multiprocessing
import sqlite3
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext

import psycopg
import psycopg_pool
import pytest
import sqlalchemy
from databases import on
from opentelemetry.instrumentation.psycopg import PsycopgInstrumentor
from opentelemetry.instrumentation.sqlite3 import SQLite3Instrumentor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from signed import event, outcomes, receiver_on
from sqlalchemy.orm import sessionmaker
from waxmark import ConfigError, Reply
from waxmark.stores import (
    AsyncRedisStore,
    DjangoStore,
    MemoryStore,
    PostgresStore,
    RedisStore,
    SqlAlchemyStore,
    SqliteStore,
    SqlStore,
)

KEYS = [f"key {number}" for number in range(30)]
INSERT = "INSERT INTO orders (note) VALUES ('order')"


def own_store(database, **options):
    if database.dialect == "sqlite":
        return SqliteStore(database.path, **options)
    return PostgresStore(database.url, **options)


def assert_exactly_once(database, store, write):
    """The first attempt writes and fails, and the inbox then runs the event."""
    answers = iter([Reply(500), None])
    receiver = receiver_on(store, lambda event: (write(event.transaction), next(answers))[1])
    assert (outcomes(receiver, 1), database.notes()) == (["handler_failed"], [])
    assert receiver.inbox.retry() == {"processed": 1}
    assert (outcomes(receiver, 1), database.notes()) == (["duplicate"], ["order"])


@contextmanager
def instrumented(dialect):
    spans, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(spans))
    instrumentor = SQLite3Instrumentor() if dialect == "sqlite" else PsycopgInstrumentor()
    instrumentor.instrument(tracer_provider=provider, enable_commenter=True)
    try:
        yield
    finally:
        instrumentor.uninstrument()
    assert any("waxmark_events_v1" in str(dict(span.attributes)) for span in spans.get_finished_spans())


@on("sqlite", "postgres")
@pytest.mark.parametrize("client", ["own", "sqlalchemy", "django"])
def test_with_opentelemetry_on(database, client):
    with instrumented(database.dialect):
        if client == "sqlalchemy":
            store = SqlAlchemyStore(sessionmaker(database.engine()))
            assert_exactly_once(database, store, lambda session: session.execute(sqlalchemy.text(INSERT)))
        else:
            store = (
                DjangoStore(database.dialect)
                if client == "django"
                else own_store(database, transactional=True)
            )
            assert_exactly_once(database, store, lambda connection: connection.cursor().execute(INSERT))


@on("postgres")
@pytest.mark.parametrize("client", ["psycopg", "sqlalchemy"])
def test_a_pool_that_picks_a_tenant_at_checkout(database, client):
    current, tenants = threading.local(), ["acme", "globex"]
    for tenant in tenants:
        database.run(f"DROP SCHEMA IF EXISTS {tenant} CASCADE", f"CREATE SCHEMA {tenant}")
        database.run(f"CREATE TABLE {tenant}.orders (note TEXT)")

    def pick(connection, *details):
        connection.execute(f"SET search_path = {current.tenant}")
        connection.commit()

    def handler(event):
        statement = f"INSERT INTO orders VALUES ('{current.tenant}')"
        event.transaction.execute(statement if client == "psycopg" else sqlalchemy.text(statement))

    def deliver(tenant):
        current.tenant = tenant
        return outcomes(receiver_on(store, handler, namespace=tenant))

    engine = database.engine(pool_size=1, max_overflow=0)
    sqlalchemy.event.listen(engine, "checkout", pick)
    with (
        psycopg_pool.ConnectionPool(database.url, min_size=1, check=pick) as pool,
        ThreadPoolExecutor(2) as threads,
    ):
        store = (
            PostgresStore(pool, transactional=True)
            if client == "psycopg"
            else SqlAlchemyStore(sessionmaker(engine))
        )
        assert list(threads.map(deliver, tenants)) == [["processed", "duplicate"]] * 2
    assert [database.column(f"SELECT note FROM {tenant}.orders") for tenant in tenants] == [
        ["acme"],
        ["globex"],
    ]


@on("sqlite")
def test_a_users_own_sql_store(database):
    class PlainStore(SqlStore[sqlite3.Connection]):
        dialect = "sqlite"

        def connection(self, timeout):
            return closing(sqlite3.connect(database.path, timeout))

        def transaction(self, connection):
            connection.execute("BEGIN")
            return connection

        def execute(self, connection, sql, values):
            return connection.execute(sql, values)

    assert_exactly_once(database, PlainStore(), lambda connection: connection.execute(INSERT))


@on("sqlite")
def test_a_sqlite_handler_cannot_commit_early(database):
    def refused():
        return pytest.raises(sqlite3.DatabaseError, match="not authorized")

    def write(connection):
        with connection:
            connection.execute(INSERT)
        connection.commit()
        with pytest.raises(ConfigError, match="executescript"):
            connection.executescript(INSERT)
        with refused():
            connection.execute("COMMIT")
        # Python 3.10 runs the script in the transaction. Later versions try to commit first.
        with refused() if sys.version_info >= (3, 11) else nullcontext():
            connection.cursor().executescript("SELECT 1")
        assert connection.in_transaction

    assert_exactly_once(database, own_store(database, transactional=True), write)


@on("sqlite", "postgres")
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_a_store_is_shared_by_forked_workers(database):
    store, forking = own_store(database), multiprocessing.get_context("fork")
    store.claim("before the fork", "parent", 60)
    won = forking.Queue()

    def claim_all(token):
        won.put([key for key in KEYS if store.claim(key, token, 60) == "claimed"])

    for token in "abc":
        forking.Process(target=claim_all, args=[token]).start()
    assert sorted(key for _ in "abc" for key in won.get(timeout=60)) == sorted(KEYS)
    assert store.claim("before the fork", "another", 60) == "in_progress"


@on("postgres")
def test_one_postgres_connection_serves_only_a_leased_store_and_outside_a_transaction(database):
    with psycopg.connect(database.url, autocommit=True, row_factory=psycopg.rows.dict_row) as connection:
        receiver = receiver_on(PostgresStore(connection), repr)
        assert outcomes(receiver) == ["processed", "duplicate"]
        with connection.transaction(), pytest.raises(ConfigError, match="already open"):
            receiver.receive(*event(2))
        with pytest.raises(ConfigError, match="pool"):
            PostgresStore(connection, transactional=True)


@on("postgres")
def test_a_client_that_the_store_creates_is_given_the_timeout(database):
    seen = {}
    store = own_store(database, transactional=True)
    outcomes(
        receiver_on(
            store, lambda event: seen.update(event.transaction.info.get_parameters()), store_timeout=43
        )
    )
    assert (seen["connect_timeout"], seen["tcp_user_timeout"]) == ("43", "43000")


def test_the_memory_store_is_bounded_and_keeps_live_claims():
    store = MemoryStore(max_records=2)
    store.claim("live", "a", 60)
    for key in KEYS:
        store.claim(key, "b", 60)
        store.complete(key, "b", None)
    assert len(store) == 2
    assert [store.claim(key, "c", 60) for key in ("live", KEYS[-1])] == ["in_progress", "done"]
    store.claim("also live", "d", 60)
    with pytest.raises(RuntimeError, match="full"):
        store.claim("one too many", "e", 60)


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        *((kind, unset) for kind in (RedisStore, PostgresStore, SqliteStore) for unset in (None, "")),
        (PostgresStore, "postgresql+psycopg://shop:hunter2@127.0.0.1/shop"),
        (PostgresStore, "jdbc:postgresql://127.0.0.1/shop?password=hunter2"),
        (PostgresStore, "postgresql://shop:a@hunter2@127.0.0.1/shop"),
        (PostgresStore, "postgresql://shop:hunter2/a@127.0.0.1/shop"),
        (PostgresStore, "postgresql://shop:hunter2%zz@127.0.0.1/shop"),
        (SqliteStore, sqlite3.connect(":memory:")),
        (SqliteStore, "postgresql://shop:hunter2@127.0.0.1/shop"),
        (SqlAlchemyStore, "postgresql://shop:hunter2@127.0.0.1/shop"),
        (DjangoStore, "postgresql://shop:hunter2@127.0.0.1/shop"),
        (RedisStore, "redis://:hunter2/a@127.0.0.1"),
        (AsyncRedisStore, "redis://:hunter2/a@127.0.0.1"),
    ],
)
def test_a_wrong_source_is_refused_at_once_and_without_its_password(kind, source):
    with pytest.raises(ConfigError) as refusal:
        kind(source)
    assert "hunter2" not in "".join(traceback.format_exception(refusal.value))


def test_a_valkey_url_is_a_redis_url():
    assert RedisStore("valkey://127.0.0.1:7000/3").client.get_connection_kwargs()["db"] == 3
