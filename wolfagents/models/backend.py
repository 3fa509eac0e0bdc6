"""Whatever answers a Chat Completions request: a server, the offline model or a fault injector."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field, fields
from random import Random
from typing import Any

from wolfagents.engine.asks import Ask
from wolfagents.engine.events import View
from wolfagents.engine.game import Game

Json = dict[str, Any]


@dataclass(slots=True)
class Situation:
    """The typed form of a prompt, for backends that don't read text."""

    game: Game[Any]
    view: View
    ask: Ask
    rng: Random
    injected: str | None = None  # the fault that was injected into the latest call


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    body: str
    retry_after: float | None = None

    @classmethod
    def of(cls, message: Json, usage: Json | None = None) -> "Reply":
        finish = "tool_calls" if message.get("tool_calls") else "stop"
        choice = {"message": {"role": "assistant", **message}, "finish_reason": finish}
        return cls(200, json.dumps({"choices": [choice], "usage": usage}, ensure_ascii=False))


def tool_calls(calls: Iterable[tuple[str, Json | str]]) -> Json:
    """A message that makes these calls. Their ids are filled in when it is read."""
    encoded = [
        (name, args if isinstance(args, str) else json.dumps(args, ensure_ascii=False))
        for name, args in calls
    ]
    return {
        "tool_calls": [
            {"type": "function", "function": {"name": name, "arguments": args}}
            for name, args in encoded
        ]
    }


class CallFailed(Exception):
    """A call gave nothing usable. `cause` is a key of the texts' `causes`."""

    def __init__(self, cause: str, detail: str = "", retry_after: float | None = None) -> None:
        super().__init__(f"{cause}: {detail}" if detail else cause)
        self.cause, self.detail, self.retry_after = cause, detail[:300], retry_after


@dataclass(slots=True)
class Health:
    """Tells an endpoint that is down from one that stumbles."""

    answers: int = 0
    silent_turns: int = 0  # turns in a row with no answer; simultaneous ones count once


@dataclass(slots=True)
class Quirks:
    """What an endpoint's refusals have taught us about it."""

    overrides: Json = field(default_factory=dict)  # `None` drops a parameter
    cap_name: str = "max_tokens"  # what it calls the most tokens that a reply may have
    highest_cap: float = math.inf

    def applied(self, request: Json) -> Json:
        request = dict(request)
        # A cap that `extra_body` gives under the endpoint's own name stands.
        cap = request.setdefault(self.cap_name, request.pop("max_tokens", None))
        if isinstance(cap, int):
            request[self.cap_name] = min(cap, self.highest_cap)
        return {k: v for k, v in (request | self.overrides).items() if v is not None}


@dataclass(eq=False)
class Backend(ABC):
    label: str  # what people are shown, such as "deepseek/deepseek-chat"
    provider: str
    model: str  # what the request names
    quirks: Quirks = field(default_factory=Quirks)
    slots: AbstractAsyncContextManager[Any] = field(default_factory=nullcontext)
    health: Health = field(default_factory=Health)
    api: str = "chat"  # or "responses"

    @abstractmethod
    async def send(self, request: Json, situation: Situation) -> Reply: ...

    def advice(self, problem: str) -> str:
        """What to change about a `problem` that `refusals.py` has named."""
        return "check the model's settings"


class Wrapper(Backend):
    """Stands in front of another backend, with its name, limits and health."""

    def __init__(self, inner: Backend) -> None:
        super().__init__(**{item.name: getattr(inner, item.name) for item in fields(Backend)})
        self._inner = inner

    async def send(self, request: Json, situation: Situation) -> Reply:
        self._inner.api = self.api  # a refusal may have switched it
        return await self._inner.send(request, situation)

    def advice(self, problem: str) -> str:
        return self._inner.advice(problem)
