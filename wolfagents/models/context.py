"""What the models need to know of the turn that calls them. The SDK passes a model no context."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from random import Random
from typing import Any

from wolfagents.engine import Ask, Game, View
from wolfagents.models.base import CallFailed, Json

# In timeouts: how long a turn may wait in silence, and how long it may last in all.
SILENCE_PER_TURN, LONGEST_TURN = 4, 20


@dataclass
class Exchange:
    """One model call, as its span will show it."""

    request: str | None = None  # the bytes on the wire
    reply: str | None = None
    status: int | None = None
    parameters: Json = field(default_factory=dict)  # as they were sent
    facts: Json = field(default_factory=dict)  # the reply's id and model
    usage: dict[str, int] = field(default_factory=dict)  # a missing count is unknown, not zero
    finish_reason: str = ""
    signatures: Json = field(default_factory=dict)  # what the provider wants back within the turn
    output: list[Any] | None = None  # the SDK's items, repaired
    thinking: str = ""
    repairs: list[str] = field(default_factory=list)
    adapted: str | None = None  # what was changed to suit the server, before the next call
    injected: str | None = None  # the fault that was injected
    prompt_cut: bool = False
    on_sent: Callable[[], None] = lambda: None  # so that a live trace shows the request


class Deadline:
    """A turn's clock. It stands still while a reply is arriving or a server's queue is moving."""

    def __init__(self, timeout: float) -> None:
        now = asyncio.get_running_loop().time()
        self._due, self._last = now + SILENCE_PER_TURN * timeout, now + LONGEST_TURN * timeout
        self._timer: asyncio.Timeout | None = None

    @asynccontextmanager
    async def enforced(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout_at(self._due) as self._timer:
                yield
        finally:
            self._timer = None

    def extend(self, seconds: float) -> None:
        self._due = min(self._due + seconds, self._last)
        if self._timer and not self._timer.expired():
            self._timer.reschedule(self._due)


@dataclass
class CallContext:
    game: Game[Any]
    view: View
    ask: Ask
    rng: Random  # for the built-in models and injected faults
    deadline: Deadline
    on_retry: Callable[[CallFailed], object] = lambda failure: None
    exchanges: list[Exchange] = field(default_factory=list)
    judge_calls: int = 0

    @property
    def exchange(self) -> Exchange:
        """The latest."""
        return self.exchanges[-1] if self.exchanges else Exchange()

    @property
    def is_the_seats_call(self) -> bool:
        """Whether the latest could make the move. A judge is offered none of the ask's tools."""
        return any(f'"{tool}"' in (self.exchange.request or "") for tool in self.ask.tools)


_CURRENT: ContextVar[CallContext] = ContextVar("call_context")
current = _CURRENT.get


@contextmanager
def using(context: CallContext) -> Iterator[None]:
    token = _CURRENT.set(context)
    try:
        yield
    finally:
        _CURRENT.reset(token)
