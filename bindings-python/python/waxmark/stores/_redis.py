from typing import Any

from .._errors import ConfigError
from ._protocol import ClaimState, milliseconds

# A client may send a command again after a lost reply, so finding our own claim counts as winning it.
CLAIM = """
local state = redis.call('GET', KEYS[1])
if state == 'done' then return 2 end
if state and state ~= ARGV[1] then return 1 end
redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
return 0
"""
STATES: tuple[ClaimState, ...] = ("claimed", "in_progress", "done")
RELEASE = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end"
# A silent server must become a 503, before the sender gives up.
TIMEOUTS: dict[str, Any] = {"socket_timeout": 5, "socket_connect_timeout": 5}


class RedisStore:
    """Takes a URL, or a client of the `redis` package."""

    def __init__(self, client: Any) -> None:
        if isinstance(client, str):
            import redis

            client = redis.Redis.from_url(client.strip(), **TIMEOUTS)
        if not hasattr(client, "eval") or hasattr(client, "aclose"):
            raise ConfigError("pass a Redis URL or client; an async client needs AsyncRedisStore")
        self.client = client

    def claim(self, key: str, token: str, lease: float) -> ClaimState:
        return STATES[int(self.client.eval(CLAIM, 1, key, f"claimed:{token}", milliseconds(lease)))]

    def complete(self, key: str, token: str, retention: float | None) -> None:
        self.client.set(key, "done", px=milliseconds(retention))

    def release(self, key: str, token: str) -> None:
        self.client.eval(RELEASE, 1, key, f"claimed:{token}")


class AsyncRedisStore:
    """Takes a URL, or a client of `redis.asyncio`."""

    def __init__(self, client: Any) -> None:
        if isinstance(client, str):
            import redis.asyncio

            client = redis.asyncio.Redis.from_url(client.strip(), **TIMEOUTS)
        if not hasattr(client, "aclose"):
            raise ConfigError("pass a Redis URL or async client; any other client needs RedisStore")
        self.client = client

    async def claim(self, key: str, token: str, lease: float) -> ClaimState:
        return STATES[int(await self.client.eval(CLAIM, 1, key, f"claimed:{token}", milliseconds(lease)))]

    async def complete(self, key: str, token: str, retention: float | None) -> None:
        await self.client.set(key, "done", px=milliseconds(retention))

    async def release(self, key: str, token: str) -> None:
        await self.client.eval(RELEASE, 1, key, f"claimed:{token}")
