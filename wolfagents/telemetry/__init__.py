"""One trace a game. The record always gets it; OpenTelemetry's variables govern the export."""

from wolfagents.telemetry.export import flush_exports
from wolfagents.telemetry.game_trace import GameTrace
from wolfagents.telemetry.spans import Span, Tracer, our_attributes

__all__ = [
    "GameTrace",
    "Span",
    "Tracer",
    "flush_exports",
    "our_attributes",
]
