"""Turns a function into a tool: a pydantic model of its arguments that can also run it."""

import inspect
from collections.abc import Callable
from typing import Any, ClassVar, Protocol, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, create_model
from pydantic.fields import FieldInfo

from wolfagents_tools.fields import Confidence, Reasoning


class Turn(Protocol):
    """What a tool's body acts on; for an agent, the `Turn` that is its run's context.
    The rules give a move its effect, once every seat has moved."""

    def play(self, reasoning: str, confidence: float, /, **move: Any) -> str:
        """End the turn with this move. Returns what the model is told."""

    def suspect(self, suspicion: dict[str, float]) -> str: ...

    def plan(self, goal: str, steps: list[str]) -> str: ...

    def look_up(self, key: str, value: str | None = None) -> str:
        """The events in the seat's view whose data has this key, or this value for it."""


class Tool(BaseModel):
    """One call's arguments. The texts under `tools.<name>` describe them in each language."""

    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)

    name: ClassVar[str]
    # Arguments that the player writes freely. All others are picked from an ask's choices.
    words: ClassVar[tuple[str, ...]] = ()
    # Whether the whole table will read `text`, which puts it under the speech guards.
    public: ClassVar[bool] = False

    def run(self, turn: Turn) -> str:
        raise NotImplementedError


class Action(Tool):
    """A move. Reasoning comes first, so that a model thinks before it picks."""

    reasoning: Reasoning = ""
    confidence: Confidence

    @property
    def move_arguments(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"reasoning", "confidence"})

    def run(self, turn: Turn) -> str:
        return turn.play(self.reasoning, self.confidence, **self.move_arguments)


class Query(Tool):
    """It reads the seat's own view, and the model is called again with the answer."""


def nullable(field: FieldInfo) -> bool:
    """A portable schema has no null, so such an argument is left out to mean nobody."""
    return type(None) in get_args(field.annotation)


ToolT = TypeVar("ToolT", bound=Tool)
Body = Callable[..., str]


def move(
    body: Body, *, name: str | None = None, words: tuple[str, ...] = (), public: bool = False
) -> type[Action]:
    """A tool that ends the turn, once the guardrails have passed it."""
    tool = _tool(body, Action, name or body.__name__)
    tool.words, tool.public = words, public
    return tool


def note(body: Body) -> type[Tool]:
    """A private tool that rides in the same reply as a move."""
    return _tool(body, Tool, body.__name__)


def query(body: Body) -> type[Query]:
    return _tool(body, Query, body.__name__)


def _tool(body: Body, kind: type[ToolT], name: str) -> type[ToolT]:
    _turn, *parameters = inspect.signature(body, eval_str=True).parameters.values()
    fields: dict[str, Any] = {
        each.name: (each.annotation, ... if each.default is each.empty else each.default)
        for each in parameters
        if each.name not in kind.model_fields
    }

    class Runnable(kind):  # type: ignore[valid-type, misc]
        def run(self, turn: Turn) -> str:
            return body(turn, **dict(self))

    tool: type[ToolT] = create_model(name, __base__=Runnable, __doc__=body.__doc__, **fields)
    tool.name = name
    return tool
