"""What every adapter does, apart from reading the request and building the response."""

from .._errors import ConfigError, VerificationError
from .._flow import Flow, Handler, Reply, Steps
from .._native import Verifier
from .._observation import is_async
from .._receiver import AsyncReceiver, Receiver
from .._types import Body, Headers

Target = Receiver | AsyncReceiver | Verifier


class Endpoint:
    def __init__(self, target: Target, handler: Handler | None, url: str | None) -> None:
        if isinstance(target, Flow) and handler is None:
            self._flow: Flow = target
        elif isinstance(target, Verifier) and handler is not None:
            self._flow = Flow(target, handler)
        else:
            raise TypeError("pass a receiver alone, or a verifier and a handler")
        # The request's own URL is not the signed one behind a proxy.
        if self._flow.verifier.signs_url and not url:
            raise ConfigError(
                "this scheme signs the URL: pass url, exactly as it is registered with the sender"
            )
        self._url = url
        self.limit = self._flow.verifier.max_body_size
        self.is_async = isinstance(target, AsyncReceiver) or is_async(handler)

    def sync_only(self, framework: str) -> "Endpoint":
        if self.is_async:
            raise ConfigError(f"{framework} needs a Receiver and a handler that are not async")
        return self

    def refusal(self, declared_size: int) -> Reply | None:
        """The reply to a request whose Content-Length is past the limit, so that it need not be read."""
        try:
            self._flow.verifier.check_body_size(min(declared_size, 2**31 + self.limit))
        except VerificationError as error:
            return self._flow._reject(error)
        return None

    def steps(self, body: Body, headers: Headers, method: str | None) -> Steps:
        return self._flow._steps(body, headers, url=self._url, method=method)


def declared_size(content_length: str | None) -> int:
    digits = (content_length or "").strip()
    return int(digits[:19]) if digits.isdecimal() else 0


def consumed(fix: str) -> ConfigError:
    return ConfigError(f"the request's body was read before Waxmark could verify it: {fix}")
