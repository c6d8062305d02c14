"""Real Redis and PostgreSQL servers on free loopback ports.

As a command, this runs its arguments with WAXMARK_TEST_REDIS_URL and WAXMARK_TEST_POSTGRES_URL set.
"""

import glob
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

START_SECONDS = 60


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(ready: Callable[[], bool], server: "subprocess.Popen[bytes]") -> None:
    deadline = time.monotonic() + START_SECONDS
    while not ready():
        if server.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"{server.args!r} did not start")
        time.sleep(0.05)


@contextmanager
def running(
    command: list[str], ready: Callable[[], bool], user: str | None = None
) -> Iterator["subprocess.Popen[bytes]"]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, user=user, cwd="/") as server:
        try:
            wait_until(ready, server)
            yield server
        finally:
            server.send_signal(signal.SIGINT)


@contextmanager
def redis() -> Iterator[str]:
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with running(command, lambda: accepts(port)):
        yield f"redis://127.0.0.1:{port}"


def postgres_programs() -> Path:
    # Debian keeps the server's programs off the PATH.
    initdb = max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default=shutil.which("initdb"))
    if initdb is None:
        sys.exit("Missing: PostgreSQL's initdb")
    return Path(initdb).parent


@contextmanager
def postgres() -> Iterator[str]:
    programs, port = postgres_programs(), str(free_port())
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory() as data:
        if user:
            shutil.chown(data, user)
        create = [f"{programs}/initdb", "-D", data, "-U", "waxmark", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(create, check=True, stdout=subprocess.DEVNULL, user=user, cwd="/")
        address = ["-h", "127.0.0.1", "-p", port]
        serve = [f"{programs}/postgres", "-D", data, *address, "-k", "", "-F", "-c", "log_min_messages=panic"]
        with running(serve, lambda: subprocess.call([f"{programs}/pg_isready", "-q", *address]) == 0, user):
            yield f"postgresql://waxmark@127.0.0.1:{port}/postgres"


def main(command: list[str]) -> int:
    if command == ["--find-postgres"]:
        print(postgres_programs())
        return 0
    with redis() as redis_url, postgres() as postgres_url:
        urls = {"WAXMARK_TEST_REDIS_URL": redis_url, "WAXMARK_TEST_POSTGRES_URL": postgres_url}
        return subprocess.call(command, env=os.environ | urls)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
