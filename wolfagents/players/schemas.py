"""A tool's JSON schema, kept short because it is in every prompt."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from wolfagents.engine.texts import Texts
from wolfagents_tools.base import Tool
from wolfagents_tools.fields import VOCABULARY

_full_schema = cache(lambda tool: tool.model_json_schema())


def schema(
    tool: type[Tool], texts: Texts, vocabulary: Mapping[str, Sequence[str]]
) -> dict[str, Any]:
    """Enums list every seat and role, not the legal ones, so the schema never changes in a game."""
    full = _full_schema(tool)
    properties = {}
    for name, field in full["properties"].items():
        properties[name] = _property(field, vocabulary.get(field.get(VOCABULARY), ()))
        if (key := f"tools.{tool.name}.{name}") in texts:
            properties[name]["description"] = texts(key)
    return {"type": "object", "properties": properties, "required": tool.wanted()}


def _property(field: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    kind, *nullable = field.get("anyOf", [field])
    if kind["type"] == "object":
        return {"type": "object", "properties": {name: {"type": "number"} for name in names}}
    short = {"type": [kind["type"], "null"] if nullable else kind["type"]}
    if values := list(names or kind.get("enum", ())):
        short["enum"] = [*values, None] if nullable else values
    return short
