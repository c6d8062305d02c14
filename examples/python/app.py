"""A receiver on SQLite, with metrics. Serve it with: uvicorn app:app"""

import json
import os
from pathlib import Path

from fastapi import FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from waxmark import AsyncReceiver, Secret, Verified, Verifier
from waxmark.adapters.fastapi import endpoint
from waxmark.observers import PrometheusObserver
from waxmark.stores import SqliteStore


def read_secrets() -> list[Secret]:
    return [Secret(**entry) for entry in json.loads(Path(os.environ["WAXMARK_SECRETS_FILE"]).read_bytes())]


async def handle(verified: Verified) -> None:
    print(f"handling {verified.event_id!r}")


scheme = os.environ.get("WAXMARK_SCHEME", "timestamped")
verifier = Verifier(scheme, read_secrets(), observer=PrometheusObserver())
store = SqliteStore(os.environ.get("WAXMARK_DB", "webhooks.db"))
receive = endpoint(AsyncReceiver(verifier, handle, store=store, namespace="orders"))
app = FastAPI()


@app.post("/webhooks")
async def webhooks(request: Request) -> Response:
    verifier.replace_secrets(read_secrets())  # A rotation then needs nothing more than a new file.
    return await receive(request)


@app.get("/metrics")
def metrics() -> Response:
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
