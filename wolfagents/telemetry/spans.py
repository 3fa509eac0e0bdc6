"""The spans inside a turn: tool calls and guardrail interventions."""

import json
import time
from typing import Any

from opentelemetry.trace import Span, StatusCode, Tracer

from wolfagents.engine.asks import Move
from wolfagents.engine.decisions import Intervention, Source
from wolfagents.engine.events import Seat


class Spans:
    """Each span's parent is the current one, which asyncio keeps apart for simultaneous turns."""

    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer
        self._accepted: dict[Seat, tuple[Span, int]] = {}

    def start_tool(self, seat: Seat, tool: str, call_id: str, arguments: str, **ours: Any) -> Span:
        attributes = {
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": tool,
            "gen_ai.tool.call.id": call_id,
            "gen_ai.tool.call.arguments": arguments,
            **our_attributes(seat=seat, **ours),
        }
        return self.tracer.start_span(f"execute_tool {tool[:64]}", attributes=attributes)

    def end_tool(self, span: Span, outcome: str, result: str, error: str | None = None) -> None:
        span.set_attributes({"wolfagents.outcome": outcome, "gen_ai.tool.call.result": result})
        if error:
            span.set_attribute("error.type", error)
            span.set_status(StatusCode.ERROR)
        span.end()

    def accept(self, seat: Seat, span: Span) -> None:
        """Keep a move's span open: its result, such as the seer's answer, comes with the batch."""
        span.set_attribute("wolfagents.outcome", "accepted")
        self._accepted[seat] = span, time.time_ns()

    def accept_move(self, seat: Seat, move: Move, source: Source) -> None:
        """The span of a move that no model's call made."""
        arguments = json.dumps(move.args, ensure_ascii=False)
        ours = {"source": source, "outcome": "accepted"}
        self.accept(seat, self.start_tool(seat, move.tool, source, arguments, **ours))

    def release(self, results: dict[Seat, str], default: str) -> None:
        for seat, (span, ended) in self._accepted.items():
            span.set_attribute("gen_ai.tool.call.result", results.get(seat, default))
            span.end(ended)
        self._accepted.clear()

    def intervention(self, intervention: Intervention) -> None:
        attributes = our_attributes(**vars(intervention))
        self.tracer.start_span(f"guardrail {intervention.mode}", attributes=attributes).end()


def our_attributes(**values: Any) -> dict[str, Any]:
    """Attributes in our namespace. OpenTelemetry has no null, so those are left out."""
    return {f"wolfagents.{name}": value for name, value in values.items() if value is not None}
