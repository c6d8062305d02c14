"""lambda_handler = endpoint(receiver), for API Gateway, function URLs and load balancers."""

import base64
from collections.abc import Callable, Mapping
from typing import Any

from .._flow import Handler, drive
from ._base import Endpoint, Target, consumed


def endpoint(
    target: Target, handler: Handler | None = None, *, url: str | None = None
) -> Callable[[Mapping[str, Any], object], Mapping[str, Any]]:
    base = Endpoint(target, handler, url).sync_only("Lambda")

    def lambda_handler(event: Mapping[str, Any], context: object = None) -> Mapping[str, Any]:
        body = "" if event.get("body") is None else event["body"]
        if not isinstance(body, str) or not event.keys() & {"headers", "multiValueHeaders"}:
            raise consumed("use a proxy integration, with no mapping template or body parser")
        headers = event.get("multiValueHeaders") or event.get("headers") or {}
        method = event.get("httpMethod") or event.get("requestContext", {}).get("http", {}).get("method")
        raw = base64.b64decode(body) if event.get("isBase64Encoded") else body
        reply = drive(base.steps(raw, headers, method))
        if isinstance(reply.result, Mapping) and "statusCode" in reply.result:
            return reply.result
        response = {"statusCode": reply.status, "body": reply.body}
        # A load balancer reads only the form of headers that it sent.
        if "headers" in event:
            return response | {"headers": reply.headers}
        return response | {"multiValueHeaders": {name: [value] for name, value in reply.headers.items()}}

    return lambda_handler
