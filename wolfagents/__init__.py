"""LLM agents play Werewolf by calling tools, behind guardrails, with every call traced.

The public API is the names below, `wolfagents.plugin` and `wolfagents.testing`. docs/python.md
lists them all. Every other submodule is private and may change.
"""

from wolfagents.api import (
    Result,
    SeatContext,
    fork,
    fork_async,
    load,
    play,
    play_async,
    retry,
    retry_async,
)
from wolfagents.engine import Ask, Event, Move, View
from wolfagents.errors import (
    ConfigError,
    EndpointError,
    GuardrailError,
    PlayerError,
    RecordError,
    WolfagentsError,
)

__all__ = [
    "Ask",
    "ConfigError",
    "EndpointError",
    "Event",
    "GuardrailError",
    "Move",
    "PlayerError",
    "RecordError",
    "Result",
    "SeatContext",
    "View",
    "WolfagentsError",
    "fork",
    "fork_async",
    "load",
    "play",
    "play_async",
    "retry",
    "retry_async",
]
