"""What a turn and its model calls tell each other."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from random import Random
from typing import Any

from openai.types.responses import ResponseFunctionToolCall
from pydantic_core import to_json

from wolfagents.engine import Ask, Game, View
from wolfagents.telemetry import Span, our_attributes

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
    def calls(self) -> list[ResponseFunctionToolCall]:
        return [item for item in self.output if item.type == "function_call"]

    def note(self, **values: Any) -> None:
        self.span.set(our_attributes(**values))

    def sending(self, request: str, parameters: Json) -> None:
        """A live trace shows the request while the reply is awaited."""
        caps = (value for name, value in parameters.items() if name.startswith("max_"))
        self.span.set({"gen_ai.request.temperature": parameters.get("temperature")})
        self.span.set({"gen_ai.request.max_tokens": next(caps, None)})
        self.span.update(our_attributes(request=request))

    def finish(self) -> None:
        """Put the outcome on the span, in OpenTelemetry's GenAI conventions."""
        self.note(adapted=self.adapted, injected=self.injected)
        self.span.set({f"gen_ai.usage.{name}": count for name, count in self.usage.items()})
        if not self.output:
            return
        parts = [{"type": "reasoning", "content": self.thinking}] if self.thinking else []
        parts += [
            {
                "type": "tool_call",
                "id": each.call_id,
                "name": each.name,
                "arguments": each.arguments,
            }
            for each in self.calls
        ] or [{"type": "text", "content": self.output[-1].content[0].text}]
        finish = self.finish_reason or "stop"
        message = {"role": "assistant", "parts": parts, "finish_reason": finish}
        self.span.set({"gen_ai.output.messages": to_json([message]).decode()})
        self.span.set({"gen_ai.response.finish_reasons": [finish]})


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


LENT: ContextVar[CallContext] = ContextVar("lent")


@contextmanager
def using(context: CallContext) -> Iterator[None]:
    """Lend a context to a judge that is asked outside any turn."""
    token = LENT.set(context)
    try:
        yield
    finally:
        LENT.reset(token)
