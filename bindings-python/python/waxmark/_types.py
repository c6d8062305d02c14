"""The forms that arguments take."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Protocol


class HasItems(Protocol):
    def items(self) -> Iterable[tuple[Any, Any]]: ...


Body = bytes | bytearray | memoryview | str
Headers = HasItems | Iterable[Sequence[str | bytes]]
Scheme = str | Mapping[str, Any]
Time = float | datetime
