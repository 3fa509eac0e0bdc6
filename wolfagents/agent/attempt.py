"""The context of one SDK run: what became of each call in one reply. Each call is a span."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from agents import ToolErrorFormatterArgs
from pydantic_core import to_jsonable_python

from wolfagents.agent.judge import Judge
from wolfagents.agent.prompt import Prompt
from wolfagents.engine import Agenda, Ask, Decision, Game, Intervention, Move, Seat, View
from wolfagents.engine.decisions import Objection
from wolfagents.guardrails.own import OwnGuardrails, custom
from wolfagents.models import current
from wolfagents.models.base import calls_in
from wolfagents.models.repairing import UNREADABLE
from wolfagents.settings.code import failure_of
from wolfagents.telemetry import MoveSpans, ToolSpan
from wolfagents_tools.base import Tool
from wolfagents_tools.table import QUERIES_PER_TURN

_NO_CALL = Objection("illegal", "no_call")
TOO_MANY_QUERIES = Objection("illegal", "too_many_queries", {"limit": QUERIES_PER_TURN})


@dataclass(frozen=True)
class Guards:
    """Which checks are on."""

    game: Game[Any]
    leak: bool = True
    speech: bool = True
    judge: Judge | None = None
    own: OwnGuardrails | None = None
    needs_confidence: bool = True


@dataclass
class Attempt:
    view: View
    ask: Ask
    guards: Guards
    prompt: Prompt
    spans: MoveSpans
    log: Callable[[Intervention], None]
    may_hold: bool = True  # a turn reconsiders once
    queries_left: int = QUERIES_PER_TURN

    # What came of the reply.
    accepted: Decision | None = None
    held: Decision | None = None  # the move that a drop in confidence suspended
    beliefs: dict[Seat, float] | None = None
    agenda: Agenda | None = None
    queries: int = 0  # that were answered
    objections: list[tuple[Objection, str]] = field(default_factory=list)  # each with its draft
    called: set[str] = field(default_factory=set)  # the tools' names
    charged: bool = False  # it counts against the turn's attempts
    items: list[Any] = field(default_factory=list)  # the reply and our answers, as messages

    # The call that is being checked. The `legal` guardrail reads it for those that follow.
    call: Tool = field(init=False)
    draft: Decision = field(init=False)
    _span: ToolSpan | None = None
    _call_ids: set[str] = field(default_factory=set)

    def begin(self, tool: str, call_id: str, arguments: str) -> str:
        """Open a call's span. Returns the arguments as the model wrote them."""
        given = json.loads(arguments)
        written: str = given.get(UNREADABLE, arguments)
        self.called.add(tool)
        self._call_ids.add(call_id)
        self._span = self.spans.begin(self.view.seat, tool, call_id, str(written), "model")
        self._span.note(given.get("confidence"), current().exchange.injected)
        return str(written)

    def reject(self, objection: Objection) -> str:
        """Returns what the model is told."""
        said = self.prompt.rejection(self.ask, objection)
        self.objections.append((objection, self._open.arguments))
        self._open.end("rejected", said, error=objection.mode)
        return said

    def ignore(self) -> str:
        self._open.end("ignored", self.prompt.texts("prompt.ignored"))
        return self.prompt.then_due(self.ask, "ignored")

    def tool_error(self, error: ToolErrorFormatterArgs[Any]) -> str | None:
        """What the model is told. For a user's tool that raised, that is left to the SDK."""
        if error.kind != "tool_not_found":
            if error.error and error.call_id in self._call_ids:
                self._open.fail(type(error.error).__name__, detail := failure_of(error.error))
                self.log(Intervention("timeout", "tool_failed", "asked_again", detail=detail))
            return None
        made = calls_in(current().exchange.output or ())
        call = next(call for call in made if call.call_id == error.call_id)
        self.begin(call.name, call.call_id, call.arguments)
        return self.reject(Objection("illegal", "unknown_tool"))

    # What the tools' bodies call.

    def play(self, reasoning: str, confidence: float, /, **move: Any) -> str:
        made = self.ask.completed(Move(self.call.name, to_jsonable_python(move)))
        stated = None if self.draft.confidence is None else confidence
        self.accepted = replace(self.draft, move=made, reasoning=reasoning, confidence=stated)
        self.spans.accept(self._open, stated)
        return self.prompt.texts("prompt.accepted")

    def suspect(self, suspicion: dict[Seat, float]) -> str:
        stated = {seat: suspicion[seat] for seat in self.view.cards if seat in suspicion}
        self.beliefs = (self.beliefs or {}) | stated
        return self._noted()

    def plan(self, goal: str, steps: list[str]) -> str:
        self.agenda = Agenda(goal, tuple(steps))
        return self._noted()

    def look_up(self, key: str, value: str | None = None) -> str:
        return self.answer(self.prompt.look_up(self.view, self.ask, key, value))

    def answer(self, result: str) -> str:
        self.queries += 1
        self._open.end("answered", result)
        return result

    def _noted(self) -> str:
        self._open.end("noted", self.prompt.texts("prompt.noted"))
        # Beside a move, the call's form would read as a complaint about the note.
        moved = any(
            call.name in self.ask.tools for call in calls_in(current().exchange.output or ())
        )
        return self.prompt.then_due(self.ask, "noted", spell_out=not moved)

    # After the run.

    def finish(self, items: list[Any], final_output: str) -> None:
        self.items = items
        results = {item["call_id"]: item for item in items if "output" in item}
        for call in (item for item in items if item.get("type") == "function_call"):
            if call["call_id"] not in self._call_ids:  # a user's tool, stopped by its own guardrail
                self.begin(call["name"], call["call_id"], call["arguments"])
                self.reject(custom(call["name"], results[call["call_id"]]["output"]))
        if self.queries > self.queries_left and not self.accepted:  # a user's tools have no limiter
            self.objections.append((TOO_MANY_QUERIES, ""))
            items[-1]["output"] = self.prompt.rejection(self.ask, TOO_MANY_QUERIES)
        if not self.called:  # to the SDK, a reply in prose is a finished run
            self.objections.append((_NO_CALL, final_output))
            self.items.append(
                {"role": "user", "content": self.prompt.rejection(self.ask, _NO_CALL)}
            )

    def void(self, objection: Objection) -> None:
        """The run was stopped before the model was called."""
        self.objections.append((objection, ""))

    def charge(self) -> None:
        self.charged = True
        self.objections = self.objections or [(_NO_CALL, "")]

    def abandon(self) -> None:
        """End the span of a call that an error or the turn's clock cut short."""
        if self._span and not self._span.outcome:
            self._span.end("rejected", "", error="interrupted")

    @property
    def _open(self) -> ToolSpan:
        assert self._span
        return self._span
