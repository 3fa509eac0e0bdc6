"""What a turn and its model calls tell each other."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from random import Random
from typing import Any

from openai.types.responses import ResponseFunctionToolCall

from wolfagents.engine import Ask, Game, View
from wolfagents.telemetry import Span

Json = dict[str, Any]

# In timeouts: how long a turn may wait in silence, and how long it may last in all.
SILENCE_PER_TURN, LONGEST_TURN = 4, 20


@dataclass(eq=False)
class CallFailed(Exception):
    """A call gave nothing usable. `cause` is a key of the texts' `causes`."""

    cause: str
    detail: str = ""  # the provider's own reason
    status: int | None = None
    retry_after: float | None = None


@dataclass(eq=False)
class Exchange:
    """One model call. What only the trace needs goes straight to its span."""

    span: Span
    usage: dict[str, int] = field(default_factory=dict)  # a missing count is unknown, not zero
    finish_reason: str = ""
    signatures: Json = field(default_factory=dict)  # what the provider wants back within the turn
    output: list[Any] = field(default_factory=list)  # the SDK's items, repaired
    thinking: str = ""
    adapted: str | None = None  # what was changed to suit the server, before the next call
    injected: str | None = None  # the fault that was injected

    @property
    def tool_calls(self) -> list[ResponseFunctionToolCall]:
        return [item for item in self.output if item.type == "function_call"]


class Deadline:
    """A turn's clock. It stands still while a reply is arriving or a server's queue is moving."""

    def __init__(self, timeout: float) -> None:
        now = asyncio.get_running_loop().time()
        self._due, self._last = now + SILENCE_PER_TURN * timeout, now + LONGEST_TURN * timeout
        self.timeout = timeout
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
    """One turn, as its models see it. The SDK passes a model no context, so each is given this."""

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
        return self.exchanges[-1]

    @property
    def injected(self) -> bool:
        """Whether a fault was injected into the latest call."""
        return bool(self.exchanges and self.exchange.injected)
