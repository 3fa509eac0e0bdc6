"""One agent's turn: what becomes of each call, and when the turn is over."""

import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from opentelemetry.trace import Span

from wolfagents.engine.asks import Move
from wolfagents.engine.decisions import Decision, Intervention, Objection
from wolfagents.engine.events import Seat
from wolfagents.guardrails import legality
from wolfagents.guardrails.confidence import confidence_drop
from wolfagents.guardrails.screen import Cleared, Screen
from wolfagents.models.backend import CallFailed, Situation
from wolfagents.players import prompt
from wolfagents.telemetry.spans import Spans
from wolfagents_tools.table import UpdateBelief

ATTEMPTS, LEAKY_DRAFTS = 4, 3
# A small model that sees its own bad replies tends to copy them, so later attempts start clean.
_START_OVER_AFTER = 2

Judge = Callable[["Turn", str], Awaitable[Objection | None]]


class OutOfAttempts(Exception):
    """Ends the SDK's run in place of its next model call."""


class StartOver(Exception):
    """Ends the SDK's run, so that the next begins without the failed replies."""


@dataclass(frozen=True, slots=True)
class _Choice:
    cleared: Cleared
    injected: bool


class Turn:
    """The SDK run's context. Calls are screened one at a time, in the order of the reply."""

    def __init__(
        self, situation: Situation, screen: Screen, spans: Spans, judge: Judge | None
    ) -> None:
        self.situation, self.spans = situation, spans
        self.view, self.ask, self.texts = situation.view, situation.ask, situation.game.texts
        self.judge_calls, self.last_objection = 0, ""
        self._screen, self._judge = screen, judge
        self._accepted: _Choice | None = None
        self._on_hold: _Choice | None = None  # the move that a drop in confidence suspended
        self._beliefs: dict[Seat, float] | None = None
        self._interventions: list[Intervention] = []
        self._failures, self._allowed = 0, ATTEMPTS
        self._belief_alone_is_free = True
        self._in_reply = self._tried_a_move = False
        self._objections: list[tuple[Objection, str, bool]] = []  # in the current reply
        self._cleared: tuple[Span, _Choice | UpdateBelief] | None = None

    @property
    def accepted(self) -> bool:
        return self._accepted is not None

    def begin_reply(self) -> None:
        """Before each model call."""
        replied = self._in_reply
        self.end_reply()
        if self._failures >= self._allowed:
            raise OutOfAttempts
        if replied and self._failures >= _START_OVER_AFTER and not self._on_hold:
            raise StartOver

    async def screen(self, tool: str, call_id: str, arguments: str) -> str | None:
        """The tool input guardrail: a rejection for the model, or None to let the tool run."""
        span = self._start(tool, call_id, arguments)
        verdict: _Choice | UpdateBelief | Objection
        if tool == UpdateBelief.name:
            verdict = legality.parse(UpdateBelief, arguments)
        elif self._accepted or self._held_in_this_reply:
            self.spans.end_tool(span, "ignored", self.texts("prompt.ignored"))
            return self._then_due(self.texts("prompt.ignored"))
        else:
            verdict = await self._check_move(tool, arguments, span)
        if isinstance(verdict, Objection):
            return self._reject(span, verdict, arguments)
        self._cleared = span, verdict
        return None

    def perform(self) -> str:
        """The tool's effect, for the call that has just passed the guardrail."""
        assert self._cleared
        span, call = self._cleared
        if isinstance(call, _Choice):
            self._accepted = call
            self.spans.accept(self.view.seat, span)
            return self.texts("prompt.accepted")
        if not self._held_in_this_reply:
            self._beliefs = {s: call.suspicion[s] for s in self.view.cards if s in call.suspicion}
        self.spans.end_tool(span, "noted", self.texts("prompt.noted"))
        return self._then_due(self.texts("prompt.noted"))

    def unknown_tool(self, tool: str, call_id: str, arguments: str) -> str:
        span = self._start(tool, call_id, arguments)
        return self._reject(span, Objection("illegal", "unknown_tool"), f"{tool} {arguments}")

    def no_call(self, content: str) -> str:
        self._in_reply = self._tried_a_move = True
        return self._reject(None, Objection("illegal", "no_call"), content)

    def end_reply(self) -> None:
        """Charge a reply that made no move one attempt, and log each objection with its sequel."""
        if not self._in_reply:
            return
        self._in_reply = False
        if self._accepted:
            outcome = "other_call_stands"
        elif self._held_in_this_reply:
            outcome = "reconsidered"
        elif not self._tried_a_move and self._belief_alone_is_free:
            self._belief_alone_is_free = False  # some models can make only one call a reply
            outcome = "asked_again"
        else:
            if not self._objections:
                self._objections.append((Objection("illegal", "no_call"), "", self._injected))
            self._failures = self._allowed if self._on_hold else self._failures + 1
            outcome = "asked_again" if self._failures < self._allowed else self._last_resort
        for objection, draft, injected in self._objections:
            said = Intervention(objection.mode, objection.cause, outcome, draft=draft or None)
            self.log(replace(said, injected=injected))
        self._objections.clear()
        self._tried_a_move = False

    def call_failed(self, failure: CallFailed, outcome: str | None = None) -> None:
        """Log a failed call. With no `outcome`, it was the last."""
        said = Intervention("timeout", failure.cause, outcome or self._last_resort)
        self.log(replace(said, detail=failure.detail or None, injected=self._injected))

    def log(self, intervention: Intervention) -> None:
        self._interventions.append(replace(intervention, seat=self.view.seat))
        self.spans.intervention(self._interventions[-1])

    def decision(self, fallback: Callable[[], Move]) -> Decision:
        seat = self.view.seat
        if choice := self._accepted or self._on_hold:
            cleared = choice.cleared
            decision = Decision(seat, cleared.move, "model", cleared.reasoning, cleared.confidence)
            decision.injected = choice.injected
        else:
            decision = Decision(seat, fallback(), "fallback")
        if not self._accepted:
            self.spans.accept_move(seat, decision.move, decision.source)
        decision.beliefs, decision.interventions = self._beliefs or None, self._interventions
        return decision

    async def _check_move(self, tool: str, arguments: str, span: Span) -> _Choice | Objection:
        verdict = self._screen.check(self.view, self.ask, tool, arguments)
        if isinstance(verdict, Objection):
            return verdict
        span.set_attribute("wolfagents.confidence", verdict.confidence)
        judge = self._judge if self.ask.tools[tool].public else None
        if judge and (objection := await judge(self, verdict.move.text)):
            return objection
        choice = _Choice(verdict, self._injected)
        if not self._on_hold and (drop := confidence_drop(self.view, verdict.confidence)):
            self._on_hold, self._beliefs = choice, None
            return drop
        return choice

    def _start(self, tool: str, call_id: str, arguments: str) -> Span:
        self._in_reply, confidence = True, None
        self._tried_a_move |= tool != UpdateBelief.name
        with suppress(ValueError, LookupError, TypeError, RecursionError, OverflowError):
            stated = float(json.loads(arguments)["confidence"])
            confidence = stated if 0 <= stated <= 1 else None
        ours = {"source": "model", "confidence": confidence, "injected": self.situation.injected}
        return self.spans.start_tool(self.view.seat, tool, call_id, arguments, **ours)

    def _reject(self, span: Span | None, objection: Objection, draft: str) -> str:
        self.last_objection = prompt.rejection(self.texts, objection)
        message = self._then_due(self.last_objection)
        if objection.mode == "leak":
            self._allowed = LEAKY_DRAFTS
        if span:
            self.spans.end_tool(span, "rejected", message, error=objection.mode)
        self._objections.append((objection, draft, self._injected))
        return message

    def _then_due(self, said: str) -> str:
        return f"{said}\n{prompt.due(self.texts, self.ask, spell_out=True)}"

    @property
    def _injected(self) -> bool:
        return self.situation.injected is not None

    @property
    def _held_in_this_reply(self) -> bool:
        return any(objection.mode == "low_confidence" for objection, _, _ in self._objections)

    @property
    def _last_resort(self) -> str:
        return "first_move_stands" if self._on_hold else "fallback"
