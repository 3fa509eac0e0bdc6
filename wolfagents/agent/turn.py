"""One turn's account. It is the context of each SDK run, so the guardrails and tools act on it."""

import json
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from agents import ToolErrorFormatterArgs
from pydantic_core import to_jsonable_python

from wolfagents.agent.judge import Judge
from wolfagents.agent.prompt import Prompt
from wolfagents.engine import Agenda, Decision, Game, Intervention, Move, Seat
from wolfagents.engine.decisions import Objection
from wolfagents.guardrails.own import OwnGuardrails, custom
from wolfagents.models import CallContext
from wolfagents.models.repairing import UNREADABLE
from wolfagents.servers import CallFailed
from wolfagents.settings.code import failure_of
from wolfagents.telemetry import Span, Tracer, moves, our_attributes
from wolfagents_tools.base import Tool
from wolfagents_tools.table import NOTES, QUERIES_PER_TURN

ATTEMPTS, ATTEMPTS_ONCE_LEAKED = 4, 3
# A small model that sees its own bad replies tends to copy them, so later attempts see only one.
_FORGET_AFTER = 2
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
    """What came of one reply."""

    accepted: Decision | None = None
    held: Decision | None = None  # the move that a drop in confidence suspended
    beliefs: dict[Seat, float] = field(default_factory=dict)
    agenda: Agenda | None = None
    queries: int = 0  # that were answered
    objections: list[tuple[Objection, str]] = field(default_factory=list)  # each with its draft
    called: dict[str, str] = field(default_factory=dict)  # the tools' names, by call id
    charged: bool = False  # it counts against the turn's attempts
    items: list[Any] = field(default_factory=list)  # the reply and our answers, as messages

    @property
    def moved(self) -> bool:
        return bool(self.accepted or self.held)


class Turn:
    attempt: Attempt  # the one that is under way
    # The call that is being checked. The first guardrail reads it for those that follow.
    call: Tool  # its arguments, parsed
    draft: Decision  # what it would come to, if it passes
    _written: str  # its arguments, as text
    _span: Span

    def __init__(self, call_context: CallContext, prompt: Prompt, guards: Guards, tracer: Tracer):
        self.call_context, self.view, self.ask = call_context, call_context.view, call_context.ask
        self.prompt, self.guards, self._tracer = prompt, guards, tracer
        self.attempts: list[Attempt] = []  # those that are over
        self.interventions: list[Intervention] = []
        self.over = False
        call_context.on_retry = self.log_failure

    def next_attempt(self) -> list[Any]:
        """The messages to send: the prompt, then this turn's replies and our answers to them."""
        self.attempt, shown = Attempt(), self.attempts
        if self._spent >= _FORGET_AFTER and not self.held:
            shown = ([attempt for attempt in shown if attempt.called] or shown)[-1:]
        replies = [item for attempt in shown for item in attempt.items]
        return self.prompt.messages(self.view, self.ask) + replies

    # What the guardrails call. Each tool call is a span, which lasts until it has its result.

    def begin(self, tool: str, call_id: str, arguments: str) -> str:
        """Returns the arguments as the model wrote them. `RepairingModel` has made them a JSON
        object, so any that it couldn't read are under the key `UNREADABLE`."""
        given, injected = json.loads(arguments), self.call_context.exchange.injected
        self._written = str(given.get(UNREADABLE, arguments))
        self.attempt.called[call_id] = tool
        attributes = moves.call_attributes(self.view.seat, tool, call_id, self._written, "model")
        attributes |= moves.claim_attributes(given.get("confidence"), injected)
        self._span = self._tracer.start(f"execute_tool {tool[:64]}", attributes)
        return self._written

    def reject(self, objection: Objection) -> str:
        """Returns what the model is told."""
        said = self.prompt.rejection(self.ask, objection)
        self.attempt.objections.append((objection, self._written))
        self._span.end(moves.result_attributes("rejected", said, objection.mode))
        return said

    def ignore(self) -> str:
        self._span.end(moves.result_attributes("ignored", self.prompt.texts("prompt.ignored")))
        return self.prompt.then_due(self.ask, "ignored")

    def tool_error(self, error: ToolErrorFormatterArgs[Any]) -> str | None:
        """What the model is told. For a user's tool that raised, that is left to the SDK."""
        if error.kind == "tool_not_found":
            made = self.call_context.exchange.tool_calls
            call = next(each for each in made if each.call_id == error.call_id)
            self.begin(call.name, call.call_id, call.arguments)
            return self.reject(Objection("illegal", "unknown_tool"))
        if error.error and error.call_id in self.attempt.called:
            detail = failure_of(error.error)
            self._span.set({"error.type": type(error.error).__name__, "wolfagents.detail": detail})
            self.log(Intervention("timeout", "tool_failed", "asked_again", detail=detail))
        return None

    def abandon(self) -> None:
        """End the span of a call that an error or the turn's clock cut short."""
        if self.attempt.called and not self._span.stopped_ns:
            self._span.end(moves.result_attributes("rejected", "", "interrupted"))

    # What the tools' bodies call.

    def play(self, reasoning: str, confidence: float, /, **move: Any) -> str:
        made = self.ask.completed(Move(self.call.name, to_jsonable_python(move)))
        stated = None if self.draft.confidence is None else confidence
        self.attempt.accepted = replace(
            self.draft, move=made, reasoning=reasoning, confidence=stated
        )
        self._span.set(our_attributes(outcome="accepted", confidence=stated))
        # This fixes its end time. The match ends it, once the rules have answered the move.
        self._span.stop_clock()
        return self.prompt.texts.cached("prompt.accepted")

    def suspect(self, suspicion: dict[Seat, float]) -> str:
        stated = {seat: suspicion[seat] for seat in self.view.cards if seat in suspicion}
        self.attempt.beliefs |= stated
        return self._noted()

    def plan(self, goal: str, steps: list[str]) -> str:
        self.attempt.agenda = Agenda(goal, tuple(steps))
        return self._noted()

    def look_up(self, key: str, value: str | None = None) -> str:
        return self.answer(self.prompt.look_up(self.view, self.ask, key, value))

    def answer(self, result: str) -> str:
        self.attempt.queries += 1
        self._span.end(moves.result_attributes("answered", result))
        return result

    def _noted(self) -> str:
        self._span.end(moves.result_attributes("noted", self.prompt.texts("prompt.noted")))
        # Beside a move, the call's form would read as a complaint about the note.
        moved = any(call.name in self.ask.tools for call in self.call_context.exchange.tool_calls)
        return self.prompt.then_due(self.ask, "noted", spell_out=not moved)

    # After a run.

    def read(self, items: list[Any], final_output: str) -> None:
        """Take the run's messages, and object to what none of our guardrails has seen."""
        attempt = self.attempt
        attempt.items, results = items, {i["call_id"]: i["output"] for i in items if "output" in i}
        for call in (item for item in items if item.get("type") == "function_call"):
            if call["call_id"] not in attempt.called:  # a user's tool, stopped by its own guardrail
                self.begin(call["name"], call["call_id"], call["arguments"])
                self.reject(custom(call["name"], results[call["call_id"]]))
        if attempt.queries > self.queries_left and not attempt.accepted:  # a user's have no limiter
            attempt.objections.append((TOO_MANY_QUERIES, ""))
            items[-1]["output"] = self.prompt.rejection(self.ask, TOO_MANY_QUERIES)
        if not attempt.called:  # to the SDK, a reply in prose is a finished run
            attempt.objections.append((_NO_CALL, final_output))
            items.append({"role": "user", "content": self.prompt.rejection(self.ask, _NO_CALL)})

    def settle(self, failure: CallFailed | None) -> None:
        """End the attempt, and perhaps the turn. Each objection is logged with what comes next."""
        attempt, queries_left = self.attempt, self.queries_left
        unused_notes = NOTES.difference(*(earlier.called.values() for earlier in self.attempts))
        self.attempts.append(attempt)
        if attempt.accepted:
            self.over, outcome = True, "other_call_stands"  # said of any call that was rejected
        elif attempt.held and failure:
            self.over, outcome = True, self._last_resort
        elif attempt.held:
            outcome = "reconsidered"
        elif 0 < attempt.queries <= queries_left and not attempt.objections:
            self.call_context.deadline.extend(self.call_context.deadline.timeout)
            outcome = "asked_again"
        elif attempt.called and unused_notes.issuperset(attempt.called.values()):
            outcome = "asked_again"  # some models make one call a reply
        else:
            attempt.charged, attempt.objections = True, attempt.objections or [(_NO_CALL, "")]
            leaked = any(o.mode == "leak" for each in self.attempts for o, _ in each.objections)
            allowed = ATTEMPTS_ONCE_LEAKED if leaked else ATTEMPTS
            self.over = bool(self.held) or self._spent >= allowed
            outcome = self._last_resort if self.over else "asked_again"
        self.log_attempt(failure, outcome)

    def give_up(self, failure: CallFailed) -> None:
        self.attempts.append(self.attempt)  # for what it noted before it failed
        self.over = True
        self.log_attempt(failure, self._last_resort)

    def log_attempt(self, failure: CallFailed | None, outcome: str) -> None:
        for objection, draft in self.attempt.objections:
            mode, cause, reason = objection.mode, objection.cause, objection.data.get("reason")
            self.log(Intervention(mode, cause, outcome, draft=draft or None, detail=reason))
        if failure:
            self.log_failure(failure, outcome)

    def log_failure(self, failure: CallFailed, outcome: str = "retried") -> None:
        detail = failure.detail[:300] or None
        self.log(Intervention("timeout", failure.cause, outcome, detail=detail))

    def log(self, intervention: Intervention) -> None:
        intervention.seat, intervention.injected = self.view.seat, self.call_context.injected
        self.interventions.append(intervention)
        moves.trace_intervention(self._tracer, intervention)

    def decision(self, model: str, rng: Random) -> Decision:
        made = (self.attempts and self.attempts[-1].accepted) or self.held
        decision = made or Decision(self.view.seat, self.ask.fallback(rng), "fallback")
        for attempt in self.attempts:  # a drop in confidence clears what was suspected before it
            stated = {} if attempt.held else (decision.beliefs or {}) | attempt.beliefs
            decision.beliefs, decision.agenda = stated or None, attempt.agenda or decision.agenda
        exchanges = self.call_context.exchanges
        decision.thinking = "\n\n".join(each.thinking for each in exchanges if each.thinking)
        decision.model, decision.model_calls = model, len(exchanges) + self.call_context.judge_calls
        decision.interventions = self.interventions
        return decision

    @property
    def held(self) -> Decision | None:
        return next((attempt.held for attempt in self.attempts if attempt.held), None)

    @property
    def _last_resort(self) -> str:
        return "first_move_stands" if self.held else "fallback"

    @property
    def queries_left(self) -> int:
        return QUERIES_PER_TURN - sum(attempt.queries for attempt in self.attempts)

    @property
    def _spent(self) -> int:
        return sum(attempt.charged for attempt in self.attempts)
