"""The spans inside a turn: tool calls and guardrail interventions."""

import json
import time
from dataclasses import dataclass

from wolfagents.engine import Decision, Intervention, Seat, Source
from wolfagents.telemetry.spans import Span, Tracer, our_attributes


@dataclass
class ToolSpan:
    span: Span
    seat: Seat
    arguments: str
    outcome: str | None = None

    def note(self, confidence: object, injected: str | None) -> None:
        """What a call says of itself, before it is checked."""
        stated = isinstance(confidence, int | float) and 0 <= confidence <= 1
        self.span.set(our_attributes(confidence=confidence if stated else None, injected=injected))

    def fail(self, error: str, detail: str) -> None:
        self.span.set({"error.type": error, "wolfagents.detail": detail})

    def end(
        self, outcome: str, result: str, error: str | None = None, at: int | None = None
    ) -> None:
        self.outcome = outcome
        self.span.set({"wolfagents.outcome": outcome, "gen_ai.tool.call.result": result})
        self.span.set({"error.type": error})
        self.span.end(at)


class MoveSpans:
    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._accepted: dict[Seat, tuple[ToolSpan, int]] = {}
        self._shown: list[Intervention] = []

    def begin(
        self, seat: Seat, tool: str, call_id: str, arguments: str, source: Source
    ) -> ToolSpan:
        attributes = {
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": tool,
            "gen_ai.tool.call.id": call_id,
            "gen_ai.tool.call.arguments": arguments,
            **our_attributes(seat=seat, source=source),
        }
        return ToolSpan(
            self._tracer.start(f"execute_tool {tool[:64]}", attributes), seat, arguments
        )

    def accept(self, call: ToolSpan, confidence: float | None = None) -> None:
        """Keep a move's span open: its result, such as a night's answer, comes with the batch."""
        call.outcome = "accepted"
        call.span.update(our_attributes(outcome=call.outcome, confidence=confidence))
        self._accepted[call.seat] = call, time.time_ns()

    def withdraw(self, seat: Seat) -> None:
        """The match has refused a move that was accepted."""
        if accepted := self._accepted.pop(seat, None):
            accepted[0].end("rejected", "", error="illegal")

    def made(self, decision: Decision) -> None:
        """Give a decision the spans that its player hasn't."""
        for intervention in decision.interventions:
            if not any(intervention is shown for shown in self._shown):
                self.intervention(intervention)
        if decision.seat not in self._accepted:
            move, source = decision.move, decision.source
            arguments = json.dumps(move.args, ensure_ascii=False)
            self.accept(self.begin(decision.seat, move.tool, source, arguments, source))

    def release(self, results: dict[Seat, str], default: str) -> None:
        for seat, (call, ended) in self._accepted.items():
            call.end("accepted", results.get(seat, default), at=ended)
        self._accepted.clear()
        self._shown.clear()

    def intervention(self, intervention: Intervention) -> None:
        self._shown.append(intervention)
        attributes = our_attributes(**vars(intervention))
        name = intervention.cause if intervention.mode == "custom" else intervention.mode
        self._tracer.start(f"guardrail {name}", attributes).end()
