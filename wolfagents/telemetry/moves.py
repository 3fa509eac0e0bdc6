"""The attributes of a tool call's `execute_tool` span, and the span of an intervention."""

from wolfagents.engine import Intervention, Seat, Source
from wolfagents.telemetry.spans import Attributes, Tracer, our_attributes


def call_attributes(
    seat: Seat, tool: str, call_id: str | None, arguments: str, source: Source
) -> Attributes:
    return {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": tool,
        "gen_ai.tool.call.id": call_id,
        "gen_ai.tool.call.arguments": arguments,
        **our_attributes(seat=seat, source=source),
    }


def claim_attributes(confidence: object, injected: str | None) -> Attributes:
    """What a call says of itself, before it is checked."""
    stated = isinstance(confidence, int | float) and 0 <= confidence <= 1
    return our_attributes(confidence=confidence if stated else None, injected=injected)


def result_attributes(outcome: str, result: str, error: str | None = None) -> Attributes:
    return {"wolfagents.outcome": outcome, "gen_ai.tool.call.result": result, "error.type": error}


def trace_intervention(tracer: Tracer, intervention: Intervention) -> None:
    name = intervention.cause if intervention.mode == "custom" else intervention.mode
    tracer.start(f"guardrail {name}", our_attributes(**vars(intervention))).end()
