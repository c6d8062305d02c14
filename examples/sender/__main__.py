"""The reference sender. SENDER_KEY encrypts its secrets, and SENDER_DATABASE is a path or a URL."""

import argparse
import json
import logging
import os
import signal
import sys
import threading
from contextlib import closing

import waitress  # type: ignore[import-untyped]
from endpoints import DEFAULT_OVERLAP, Endpoints
from metrics import Metrics, Snapshot
from outbox import Outbox
from prometheus_client import CollectorRegistry, start_http_server
from rotation_api import create_app
from worker import LEASE, working

NO_KEY = "Set SENDER_KEY to a key that you keep. This makes one: openssl rand -base64 32 | tr '+/' '-_'"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="sender", description=__doc__)
    parser.add_argument("--allow-loopback", action="store_true", help="deliver to this machine, for tests")
    command = parser.add_subparsers(dest="command", required=True).add_parser

    serve = command("serve", help="run a worker, the rotation request and the metrics")
    serve.add_argument("--host", default="127.0.0.1")
    serve.add_argument("--port", type=int, default=8080)
    serve.add_argument("--metrics-port", type=int, default=9464)
    for worker in (serve, command("work", help="run one more worker")):
        worker.add_argument("--lease", type=float, default=LEASE, help="seconds until a job is taken over")
    command("add", help="register an endpoint").add_argument("url")
    command("resend", help="send an event again").add_argument("event")
    command("troubled", help="list the endpoints behind each alert")

    def about_endpoint(name: str, purpose: str) -> argparse.ArgumentParser:
        subparser = command(name, help=purpose)
        subparser.add_argument("endpoint", type=int)
        return subparser

    about_endpoint("enqueue", "queue an event").add_argument("event", type=json.loads)
    about_endpoint("history", "list an endpoint's attempts").add_argument("--limit", type=int, default=100)
    about_endpoint("undelivered", "list an endpoint's waiting, held and failed events")
    about_endpoint("pause", "hold an endpoint's events")
    about_endpoint("resume", "send them")
    rotate = about_endpoint("rotate", "replace an endpoint's secret")
    rotate.add_argument("--overlap", type=int, default=DEFAULT_OVERLAP)
    rotate.add_argument("--key", help="an idempotency key, which --overlap 0 needs")
    return parser.parse_args()


def work(outbox: Outbox, asked: argparse.Namespace) -> None:
    # On either signal, the attempts that have started are allowed to end.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit())
    with working(outbox, lease=asked.lease):
        if asked.command == "work":
            threading.Event().wait()
        else:
            registry = CollectorRegistry()
            registry.register(Metrics(outbox.engine))
            # The metrics have their own port, since merchants reach the other.
            start_http_server(asked.metrics_port, asked.host, registry)
            waitress.serve(create_app(outbox.endpoints), host=asked.host, port=asked.port)


def carry_out(outbox: Outbox, asked: argparse.Namespace) -> list[object]:
    """Gives the lines to print, as JSON."""
    match asked.command:
        case "serve" | "work":
            work(outbox, asked)
        case "add":
            return [outbox.endpoints.add(asked.url)._asdict()]
        case "rotate":
            return [outbox.endpoints.rotate(asked.endpoint, asked.overlap, key=asked.key)._asdict()]
        case "enqueue":
            if not isinstance(asked.event, dict):
                raise ValueError("an event is a JSON object")
            return [{"event": outbox.enqueue(asked.endpoint, asked.event)}]
        case "history":
            return [row._asdict() for row in outbox.history(asked.endpoint, asked.limit)]
        case "undelivered":
            return [row._asdict() for row in outbox.undelivered(asked.endpoint)]
        case "troubled":
            return [Snapshot(outbox.engine).troubled()]
        case "resend":
            outbox.resend(asked.event)
        case "pause":
            outbox.pause(asked.endpoint)
        case "resume":
            outbox.resume(asked.endpoint)
    return []


def main() -> None:
    asked = parse_arguments()
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    # Waitress logs the address that it serves.
    for name in ("sender", "waitress"):
        logging.getLogger(name).setLevel(logging.INFO)
    key = os.environ.get("SENDER_KEY") or sys.exit(NO_KEY)
    database = os.environ.get("SENDER_DATABASE") or "sender.db"
    try:
        with closing(Outbox(Endpoints(database, key, allow_loopback=asked.allow_loopback))) as outbox:
            for line in carry_out(outbox, asked):
                print(json.dumps(line))
    except (ValueError, LookupError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
