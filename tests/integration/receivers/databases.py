"""The suite's own view of each store's data. It moves times by editing rows."""

import json
import sqlite3
import time
from contextlib import closing, contextmanager

import boto3
import psycopg
import pymysql
import redis
from boto3.dynamodb.conditions import Attr
from waxmark.stores import DynamoStore

INBOX_COLUMNS = "event_key, stage, attempts, received_at, due_at, busy_until, error, summary, entry"
DAY = 86_400_000


def now():
    return int(time.time() * 1000)


class Memory:
    def __init__(self):
        self.settings = {}


class Sql:
    placeholder = "%s"

    def __init__(self, database, port=None):
        self.database, self.port = database, port
        self.settings = {"database": database, "port": port, "user": "waxmark" if port else None}
        self.connection = self.connect()
        self.query("CREATE TABLE IF NOT EXISTS orders (test VARCHAR(40), label VARCHAR(40))")

    def query(self, sql, *values, on=None):
        with closing((on or self.connection).cursor()) as cursor:
            cursor.execute(sql.replace("?", self.placeholder), *([values] if values else []))
            rows = cursor.fetchall() if cursor.description else []
        return [tuple(cell.decode() if isinstance(cell, bytes) else cell for cell in row) for row in rows]

    def has_table(self, name):
        return bool(self.query(self.find_table, name))

    @contextmanager
    def holding(self, *statements):
        """Keeps another connection's transaction open, with its locks, and then rolls it back."""
        with closing(self.connect()) as other:
            for statement in statements:
                self.query(statement, on=other)
            yield other

    def orders(self, test):
        return sorted(label for (label,) in self.query("SELECT label FROM orders WHERE test = ?", test))

    def records(self, prefix):
        """Each record's state and expiry, by the rest of its key."""
        if not self.has_table("waxmark_events_v1"):
            return {}
        rows = self.query("SELECT event_key, state, expires_at FROM waxmark_events_v1")
        return {key.removeprefix(prefix): tuple(rest) for key, *rest in rows if key.startswith(prefix)}

    def put_record(self, key, state, expires_at):
        self.query("DELETE FROM waxmark_events_v1 WHERE event_key = ?", key)
        self.query("INSERT INTO waxmark_events_v1 VALUES (?, ?, ?)", key, state, expires_at)

    def entries(self, namespace):
        if not self.has_table("waxmark_inbox_v1"):
            return []
        sql = f"SELECT {INBOX_COLUMNS} FROM waxmark_inbox_v1 WHERE namespace = ? ORDER BY received_at"
        return [dict(zip(INBOX_COLUMNS.split(", "), row, strict=True)) for row in self.query(sql, namespace)]

    def edit_entry(self, key, **columns):
        changes = ", ".join(f"{name} = ?" for name in columns)
        self.query(f"UPDATE waxmark_inbox_v1 SET {changes} WHERE event_key = ?", *columns.values(), key)


class Postgres(Sql):
    find_table = "SELECT 1 FROM pg_tables WHERE tablename = ?"
    lock_records = ("BEGIN", "LOCK TABLE waxmark_events_v1")

    def connect(self):
        address = f"postgresql://waxmark@127.0.0.1:{self.port}/{self.database}"
        return psycopg.connect(address, autocommit=True, prepare_threshold=None)


class Mysql(Sql):
    find_table = "SELECT 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = ?"
    lock_records = ("LOCK TABLES waxmark_events_v1 WRITE",)

    def connect(self):
        address = {"host": "127.0.0.1", "port": self.port, "user": "waxmark", "database": self.database}
        standard_concat = "SET sql_mode = CONCAT(@@sql_mode, ',PIPES_AS_CONCAT')"
        return pymysql.connect(**address, autocommit=True, ssl_disabled=True, init_command=standard_concat)


class Sqlite(Sql):
    placeholder = "?"
    find_table = "SELECT 1 FROM sqlite_master WHERE name = ?"
    lock_records = ("BEGIN IMMEDIATE",)

    def connect(self):
        connection = sqlite3.connect(self.database, timeout=60, isolation_level=None, check_same_thread=False)
        connection.execute("PRAGMA synchronous = OFF")
        return connection


class Redis:
    ROWS, ENTRIES, ORDER = (f"{{waxmark:inbox:v1}}:{name}" for name in ("rows", "entries", "order"))

    def __init__(self, port):
        self.port, self.settings = port, {"port": port}
        self.client = redis.Redis("127.0.0.1", port, decode_responses=True)

    def records(self, prefix):
        keys = [key for key in self.client.scan_iter(count=1000) if key.startswith(prefix)]
        expiries = {key: self.client.pexpiretime(key) for key in keys}
        return {
            key.removeprefix(prefix): (self.client.get(key), None if expiry < 0 else expiry)
            for key, expiry in expiries.items()
        }

    def put_record(self, key, state, expires_at):
        self.client.set(key, state, pxat=expires_at)

    def entries(self, namespace):
        members = self.client.zrangebylex(self.ORDER, f"[{namespace}\n", f"({namespace}\v")
        return [self.entry(member[len(namespace) + 16 :]) for member in members]

    def entry(self, key):
        row = {name: value or None for name, value in json.loads(self.client.hget(self.ROWS, key)).items()}
        numbers = {name: row[name] and int(row[name]) for name in ("attempts", "received_at", "due_at")}
        return row | numbers | {"event_key": key, "entry": self.client.hget(self.ENTRIES, key)}

    def edit_entry(self, key, entry=None, **columns):
        old = json.loads(self.client.hget(self.ROWS, key))
        new = old | {name: "" if value is None else str(value) for name, value in columns.items()}
        before, after = (f"{row['namespace']}\n{int(row['received_at']):015}{key}" for row in (old, new))
        self.client.zrem(self.ORDER, before)
        self.client.zadd(self.ORDER, {after: 0})
        self.client.hset(self.ROWS, key, json.dumps(new))
        if entry is not None:
            self.client.hset(self.ENTRIES, key, entry)


class Dynamo:
    ATTRIBUTES = (
        ("stage", "inbox_stage"),
        ("attempts", "inbox_attempts"),
        ("error", "last_error"),
        ("summary", "inbox_summary"),
        ("entry", "inbox_entry"),
    )

    def __init__(self, port):
        self.port, self.settings = port, {"port": port, "database": "waxmark"}
        service = boto3.Session("mock", "mock", region_name="eu-west-1").resource(
            "dynamodb", endpoint_url=f"http://127.0.0.1:{port}"
        )
        self.table = service.create_table(**DynamoStore("waxmark").table_definition())

    def scan(self, condition):
        pages = self.table.meta.client.get_paginator("scan").paginate(
            TableName="waxmark", FilterExpression=condition
        )
        items = [item for page in pages for item in page["Items"]]
        return [{name: v if isinstance(v, str) else int(v) for name, v in item.items()} for item in items]

    def records(self, prefix):
        items = self.scan(Attr("event_key").begins_with(prefix))
        return {
            it["event_key"].removeprefix(prefix): (it["record_state"], it.get("expires_at")) for it in items
        }

    def put_record(self, key, state, expires_at):
        expiry = {} if expires_at is None else {"expires_at": expires_at}
        self.table.put_item(Item={"event_key": key, "record_state": state, **expiry})

    def entries(self, namespace):
        items = sorted(self.scan(Attr("inbox_namespace").eq(namespace)), key=lambda item: item["inbox_order"])
        names = {column: dict(self.ATTRIBUTES).get(column, column) for column in INBOX_COLUMNS.split(", ")}
        rows = [{column: item.get(name) for column, name in names.items()} for item in items]
        return [row | {"event_key": row["event_key"].removeprefix("inbox:")} for row in rows]

    def edit_entry(self, key, **columns):
        item = self.table.get_item(Key={"event_key": f"inbox:{key}"})["Item"]
        item |= {dict(self.ATTRIBUTES).get(column, column): value for column, value in columns.items()}
        item["inbox_order"] = f"{int(item['received_at']):015}{key}"
        self.table.put_item(Item={name: value for name, value in item.items() if value is not None})
