"""LLM agents play Werewolf by calling tools, behind guardrails, with every call traced.

The names below are the whole public API. Every submodule is private and may change.
"""

from wolfagents.api import Result, load, play, play_async
from wolfagents.engine import Event
from wolfagents.errors import (
    ConfigError,
    EndpointError,
    GuardrailError,
    RecordError,
    WolfagentsError,
)

__all__ = [
    "ConfigError",
    "EndpointError",
    "Event",
    "GuardrailError",
    "RecordError",
    "Result",
    "WolfagentsError",
    "load",
    "play",
    "play_async",
]
