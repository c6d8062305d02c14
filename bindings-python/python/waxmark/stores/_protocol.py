"""What a store must do. Durations are seconds, and a failure is any exception."""

import math
from typing import Literal, Protocol

ClaimState = Literal["claimed", "in_progress", "done"]


class Store(Protocol):
    def claim(self, key: str, token: str, lease: float) -> ClaimState:
        """Takes the key in one atomic operation, unless a live record holds it."""

    def complete(self, key: str, token: str, retention: float | None) -> None:
        """Records the event as done, whoever holds the key. `None` keeps it for good."""

    def release(self, key: str, token: str) -> None:
        """Deletes the record only if it is this token's claim."""


class AsyncStore(Protocol):
    async def claim(self, key: str, token: str, lease: float) -> ClaimState: ...
    async def complete(self, key: str, token: str, retention: float | None) -> None: ...
    async def release(self, key: str, token: str) -> None: ...


def milliseconds(seconds: float | None) -> int | None:
    return None if seconds is None else math.ceil(seconds * 1000)
