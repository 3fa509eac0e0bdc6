"""A tool's JSON schema: pydantic's, made portable and given the game's own words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from wolfagents.engine import Game, Seat, Texts
from wolfagents.engine.events import HOST
from wolfagents_tools.base import Tool, nullable
from wolfagents_tools.fields import PASS, VOCABULARY

Json = dict[str, Any]
_from_pydantic = cache(lambda tool: tool.model_json_schema())


def described_tools(
    game: Game[Any], role: str, seats: Iterable[Seat]
) -> Iterator[tuple[type[Tool], str, Json]]:
    """Each of a role's tools, with its description and schema. With no seats, nothing is listed."""
    players = [seat for seat in seats if seat != HOST]
    vocabulary = {"seat": players, **game.vocabulary()} if players else {}
    for tool in game.persona(role).tools:
        about = game.texts.entries.get(f"tools.{tool.name}.about") or tool.__doc__ or ""
        yield tool, about, tool_schema(tool, game.texts, vocabulary)


def tool_schema(tool: type[Tool], texts: Texts, vocabulary: Mapping[str, Sequence[str]]) -> Json:
    """Enums list every seat and role, not the legal ones, so a schema never changes in a game."""
    vocabulary = {PASS: [*vocabulary.get("seat", ()), "none"], **vocabulary}
    properties = portable(_from_pydantic(tool), vocabulary)["properties"]
    for name, field in properties.items():
        if (key := f"tools.{tool.name}.{name}") in texts:
            field["description"] = texts(key)
    required = [
        name
        for name, field in tool.model_fields.items()
        if name in ("reasoning", *tool.words)
        or (
            field.is_required()
            and (not nullable(field) or "none" in properties[name].get("enum", ()))
        )
    ]
    return {"type": "object", "properties": properties, "required": required}


def portable(schema: Json, vocabulary: Mapping[str, Sequence[str]]) -> Json:
    """With no references and no null, which several servers refuse, and no titles or defaults."""

    def plain(node: Json) -> Json:
        node = {key: value for key, value in node.items() if key not in ("title", "default")}
        if reference := node.pop("$ref", None):
            return plain(schema["$defs"][reference.rpartition("/")[2]] | node)
        if kinds := [kind for kind in node.pop("anyOf", ()) if kind.get("type") != "null"]:
            if len(kinds) == 1:
                return plain(kinds[0] | node)
            node["anyOf"] = list(map(plain, kinds))
        for key in ("items", "additionalProperties"):
            if isinstance(node.get(key), dict):
                node[key] = plain(node[key])
        if "properties" in node:
            node["properties"] = {name: plain(each) for name, each in node["properties"].items()}
        if "const" in node or "enum" in node:
            values = [node.pop("const")] if "const" in node else node["enum"]
            node["enum"] = [value for value in values if value is not None]
        if names := vocabulary.get(node.pop(VOCABULARY, "")):
            if each := node.pop("additionalProperties", None):
                return {"type": "object", "properties": dict.fromkeys(names, each)}
            node["enum"] = list(names)
        return node

    return plain({key: value for key, value in schema.items() if key != "$defs"})
