"""The servers of one run. Games share each one's connections and its limit on turns at once."""

import asyncio
import math
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx2
from anyio import CapacityLimiter

from wolfagents.servers.deadline import Deadline
from wolfagents.servers.failure import CallFailed
from wolfagents.servers.outages import Availability
from wolfagents.settings import Destination


@dataclass
class _Call:
    timeout: float
    timer: asyncio.Timeout
    deadline: Deadline  # of its turn
    sent: float
    moved: float  # when it last made progress
    answered: float | None = None  # when its first byte came


class Server:
    """Finds out from the waits how many turns at once the server can take."""

    def __init__(self, base_url: str, most: float) -> None:
        self.slots = CapacityLimiter(most)
        self.models: dict[str, Availability] = {}
        self.base_url, self._most = base_url, most
        self._lists_models = True  # until it turns out not to
        self._calls: dict[Hashable, _Call] = {}
        self._client: httpx2.AsyncClient | None = None

    @property
    def client(self) -> httpx2.AsyncClient:
        if not self._client:
            url = urlsplit(self.base_url)
            proxy = None if proxy_bypass(url.netloc) else getproxies().get(url.scheme)
            self._client = httpx2.AsyncClient(
                proxy=f"http://{proxy}" if proxy and "://" not in proxy else proxy,
                trust_env=False,
                # Calls are timed by the turn, and limited by the server's slots.
                timeout=httpx2.Timeout(None, connect=10),
                limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
            )
        return self._client

    async def send(
        self, to: Destination, key: str | None, method: str, path: str, **options: Any
    ) -> httpx2.Response:
        """A request to a part of the server's API. `options` are httpx's."""
        base, mark, query = self.base_url.partition("?")
        headers = {"User-Agent": "wolfagents"} | options.pop("headers", {})
        if key:
            own = to.provider.api_key_header or (query.startswith("api-version=") and "api-key")
            headers |= {"Authorization": f"Bearer {key}"} | ({own: key} if own else {})
        url, stream = f"{base}/{path}{mark}{query}", options.pop("stream", False)
        request = self.client.build_request(method, url, headers=headers, **options)
        return await self.client.send(request, stream=stream)

    async def context_length(self, model: str) -> int | None:
        """Ollama lists its loaded models beside its API. Any other is asked once, in vain."""
        if not self._lists_models:
            return None
        url = f"{self.base_url.removesuffix('/v1')}/api/ps"
        with suppress(httpx2.HTTPError, ValueError, LookupError, TypeError, AttributeError):
            loaded = (await self.client.get(url, timeout=3)).json()["models"]
            lengths = {each["name"].lower(): each.get("context_length") for each in loaded}
            return lengths.get(model.lower()) or lengths.get(f"{model.lower()}:latest")
        self._lists_models = False
        return None

    async def close(self) -> None:
        if self._client:
            await self._client.aclose()

    @asynccontextmanager
    async def timing(
        self, key: Hashable, deadline: Deadline, seconds: float
    ) -> AsyncIterator[None]:
        """Ends a call that stays silent. One that is arriving, or moving up a queue, goes on."""
        call = _Call(seconds, asyncio.timeout(seconds), deadline, _now(), _now())
        self._calls[key] = call
        try:
            async with call.timer:
                yield
        except TimeoutError:
            raise CallFailed("timed_out") from None
        finally:
            self._adjust(self._calls.pop(key))

    def heard(self, key: Hashable) -> None:
        """Bytes have come for the call that is timed under `key`. Those behind it move up too."""
        now, mine = _now(), self._calls[key]
        if mine.answered is None:
            mine.answered = mine.moved = now
        for call in self._calls.values():
            # Calls that were sent at about the same time may have arrived in any order.
            behind = call.answered is None and mine.sent <= call.sent + call.timeout / 10
            if call is mine or behind:
                call.deadline.extend(now - call.moved)
                call.moved = now
                if not call.timer.expired():
                    call.timer.reschedule(now + call.timeout)

    def _adjust(self, call: _Call) -> None:
        waited, slots = (call.answered or _now()) - call.sent, self.slots
        if waited > call.timeout and call.moved > call.sent:  # it was served behind others
            slots.total_tokens = max(1, int(min(slots.total_tokens, slots.borrowed_tokens)) // 2)
        elif call.answered and waited < call.timeout / 2 and not slots.available_tokens:
            slots.total_tokens = min(slots.total_tokens + 1, self._most)


class Servers:
    def __init__(self) -> None:
        self._servers: dict[tuple[str, str, float], Server] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for server in self._servers.values():
            await server.close()

    def at(self, to: Destination) -> Server:
        most = to.provider.concurrency or math.inf
        return self._servers.setdefault(
            (to.provider_name, to.base_url, most), Server(to.base_url, most)
        )


def _now() -> float:
    return asyncio.get_running_loop().time()
