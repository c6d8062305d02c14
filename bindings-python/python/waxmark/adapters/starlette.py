"""app.add_route("/webhooks", endpoint(receiver), methods=["POST"]), in Starlette or FastAPI."""

import math
from collections.abc import Awaitable, Callable

import anyio
from starlette.requests import Request
from starlette.responses import Response

from .._flow import Handler, drive_async
from ._base import Endpoint, Target, consumed, declared_size

# ASGI cannot say that a body is gone: asking for it again just waits. A sender does not pause this long.
FIRST_CHUNK_SECONDS = 5.0
FIX = "have middleware use await request.body(), or replay the messages that it takes from receive"


def endpoint(
    target: Target, handler: Handler | None = None, *, url: str | None = None
) -> Callable[[Request], Awaitable[Response]]:
    base = Endpoint(target, handler, url)

    async def webhook(request: Request) -> Response:
        size = declared_size(request.headers.get("content-length"))
        reply = base.refusal(size)
        if reply is None:
            body = await _read(request, base.limit)
            if size and not body:
                raise consumed(FIX)
            reply = await drive_async(base.steps(body, request.headers.raw, request.method))
        own = reply.result
        return own if isinstance(own, Response) else Response(reply.body, reply.status, reply.headers)

    return webhook


async def _read(request: Request, limit: int) -> bytes:
    chunks, size = [], 0
    try:
        with anyio.fail_after(FIRST_CHUNK_SECONDS) as patience:
            async for chunk in request.stream():
                patience.deadline = math.inf
                chunks.append(chunk)
                if (size := size + len(chunk)) > limit:
                    break
    except (TimeoutError, RuntimeError) as error:
        raise consumed(FIX) from error
    # This is where Starlette keeps a body, so request.body() goes on working.
    request._body = b"".join(chunks)
    return request._body
