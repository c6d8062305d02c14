"""app.add_url_rule("/webhooks", view_func=endpoint(receiver), methods=["POST"])"""

import io
import itertools
from collections.abc import Callable
from contextlib import suppress

from flask import request
from flask.typing import ResponseReturnValue
from werkzeug import Response
from werkzeug.exceptions import ClientDisconnected

from .._flow import Handler, drive
from ._base import Endpoint, Target, consumed

_numbers = itertools.count(1)


def endpoint(
    target: Target, handler: Handler | None = None, *, url: str | None = None
) -> Callable[[], ResponseReturnValue]:
    base = Endpoint(target, handler, url).sync_only("Flask")

    def view() -> ResponseReturnValue:
        reply = base.refusal(request.content_length or 0)
        reply = reply or drive(base.steps(_read(base.limit), request.environ, request.method))
        is_failure = reply.outcome == "handler_failed" and isinstance(reply.result, tuple)
        own: ResponseReturnValue = reply.result
        return own if is_failure or isinstance(own, Response) else (reply.body, reply.status, reply.headers)

    # Flask names a route after its view, and refuses two of one name.
    view.__name__ = f"waxmark_{next(_numbers)}"
    return view


def _read(limit: int) -> bytes:
    buffer = io.BytesIO()
    with suppress(ClientDisconnected):
        while chunk := request.stream.read(min(65536, limit + 1 - buffer.tell())):
            buffer.write(chunk)
            if buffer.tell() > limit:
                break
    # Flask then serves get_data, json and form from these bytes, or from those that it had already kept.
    buffer.seek(0)
    request.stream = buffer
    body = request.get_data()
    if request.content_length and not body:
        raise consumed("call request.get_data() before any hook uses request.form, or skip that hook here")
    return body
