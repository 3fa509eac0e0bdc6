"""The servers of one run. Games share each one's connections and its limit on turns at once."""

import asyncio
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Self

from anyio import CapacityLimiter

from wolfagents.engine import Seat
from wolfagents.models.context import Exchange, current
from wolfagents.models.drafts import Draft
from wolfagents.models.outages import Availability
from wolfagents.models.wire import Wire
from wolfagents.settings import Destination

OnDraft = Callable[[Seat, Draft], object]
_ON_DRAFT: ContextVar[OnDraft | None] = ContextVar("on_draft", default=None)


@dataclass
class _Call:
    timeout: float
    progress: Callable[[float], None]
    sent: float
    moved: float  # when it last made progress
    answered: float | None = None  # when its first byte came
    draft: Draft = field(default_factory=Draft)


class Server:
    """Finds out from the waits how many turns at once the server can take."""

    def __init__(self, base_url: str, most: float) -> None:
        self.slots = CapacityLimiter(most)
        self.models: dict[str, Availability] = {}
        self.base_url, self._most = base_url, most
        self.lists_models = True  # until it turns out not to
        self._calls: dict[int, _Call] = {}
        self._wire: Wire | None = None

    @property
    def wire(self) -> Wire:
        self._wire = self._wire or Wire(self.base_url, self._heard)
        return self._wire

    async def close(self) -> None:
        if self._wire:
            await self._wire.aclose()

    @contextmanager
    def calling(
        self, exchange: Exchange, timeout: float, progress: Callable[[float], None]
    ) -> Iterator[None]:
        """Around a call. `progress` gets the seconds that shouldn't count against it."""
        call = self._calls[id(exchange)] = _Call(timeout, progress, _now(), _now())
        try:
            yield
        finally:
            del self._calls[id(exchange)]
            self._adjust(call)

    def _heard(self, chunk: bytes) -> None:
        """Bytes have come for the current call. Those that may be queued behind it move up too."""
        now, mine = _now(), self._calls[id(current().exchange)]
        if mine.answered is None:
            mine.answered = mine.moved = now
        for call in self._calls.values():
            # Calls that were sent at about the same time may have arrived in any order.
            behind = call.answered is None and mine.sent <= call.sent + call.timeout / 10
            if call is mine or behind:
                call.progress(now - call.moved)
                call.moved = now
        if (on_draft := _ON_DRAFT.get()) and current().is_the_seats_call:
            mine.draft.add(chunk)
            on_draft(current().view.seat, mine.draft)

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

    @contextmanager
    def overheard(self, on_draft: OnDraft) -> Iterator[None]:
        """Within this, and the tasks that it starts, `on_draft` is called as each reply grows."""
        token = _ON_DRAFT.set(on_draft)
        try:
            yield
        finally:
            _ON_DRAFT.reset(token)

    def at(self, to: Destination) -> Server:
        most = to.provider.concurrency or math.inf
        return self._servers.setdefault(
            (to.provider_name, to.base_url, most), Server(to.base_url, most)
        )


def _now() -> float:
    return asyncio.get_running_loop().time()
