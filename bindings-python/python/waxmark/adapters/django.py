"""path("webhooks", endpoint(receiver)). The view is exempt from CSRF checks: the signature replaces them."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, RawPostDataException
from django.views.decorators.csrf import csrf_exempt

from .._flow import Handler, Reply, Steps, drive, drive_async
from ._base import Endpoint, Target, consumed, declared_size


def endpoint(target: Target, handler: Handler | None = None, *, url: str | None = None) -> Callable[..., Any]:
    base = Endpoint(target, handler, url)

    def steps(request: HttpRequest) -> Steps:
        size = declared_size(request.META.get("CONTENT_LENGTH"))
        return base.refusal(size) or (
            yield from base.steps(_read(request, size), request.META, request.method)
        )

    def view(request: HttpRequest, **_: object) -> HttpResponseBase:
        return _respond(drive(steps(request)))

    async def async_view(request: HttpRequest, **_: object) -> HttpResponseBase:
        return _respond(await drive_async(steps(request)))

    return csrf_exempt(async_view if base.is_async else view)


def _read(request: HttpRequest, size: int) -> bytes:
    fix = "have middleware use request.body, before request.read() or request.POST"
    try:
        if size and not request.body:
            raise consumed(fix)
        return request.body
    except RawPostDataException as error:
        raise consumed(fix) from error


def _respond(reply: Reply) -> HttpResponseBase:
    if isinstance(reply.result, HttpResponseBase):
        return reply.result
    return HttpResponse(reply.body, status=reply.status, headers=reply.headers)
