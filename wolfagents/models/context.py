"""What a turn and its model calls tell each other."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from openai.types.responses import ResponseFunctionToolCall

from wolfagents.engine import Ask, Game, View
from wolfagents.servers import CallFailed, Deadline
from wolfagents.telemetry import Span

Json = dict[str, Any]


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
