"""Is the call a legal move?"""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import from_json

from wolfagents.engine.asks import Ask, Move
from wolfagents.engine.decisions import Objection
from wolfagents.engine.events import Seat, View
from wolfagents_tools.base import Action, Tool, nullable

ToolT = TypeVar("ToolT", bound=Tool)


def check(view: View, ask: Ask, tool: str, arguments: str) -> tuple[Action, Move] | Objection:
    """The call and the move that it makes, if that answers the ask."""
    if tool not in ask.tools:
        return Objection("illegal", "wrong_tool")  # naming it makes small models call it again
    call = parse(ask.tools[tool], arguments, view.names)
    if isinstance(call, Objection):
        return call
    move = ask.completed(Move(tool, call.move_arguments))
    return _why_not(view, ask, move) or (call, move)


def parse(
    tool: type[ToolT], arguments: str, names: Mapping[Seat, str] | None = None
) -> ToolT | Objection:
    """A character's name will do wherever a seat is wanted."""
    try:
        given = from_json(arguments)
    except ValueError:
        given = None
    if not isinstance(given, dict):
        return Objection("illegal", "malformed")
    if given.keys() <= tool.model_fields.keys():  # or a misnamed target would become an abstention
        given = dict.fromkeys(_may_be_null(tool)) | given
    try:
        return tool.model_validate(given, context=names)
    except ValidationError as error:
        problems = error.errors()[:4]
    listed = "; ".join(f"`{(p['loc'] or [tool.name])[0]}`: {p['msg']}" for p in problems)
    first = (problems[0]["loc"] or [tool.name])[0]
    return Objection("illegal", "bad_arguments", {"problems": listed, "argument": first})


@cache
def _may_be_null(tool: type[Tool]) -> list[str]:
    return [name for name, field in tool.model_fields.items() if nullable(field)]


def _why_not(view: View, ask: Ask, move: Move) -> Objection | None:
    args, option = move.args, ask.closest(move)
    if not (flaws := option.flaws(args)):
        return None
    options = [each for each in ask.options if each.tool.name == move.tool]
    name = flaws[0]
    if args[name] == view.seat and view.seat not in ask.targets:
        return Objection("illegal", "yourself", {"argument": name})
    card = view.cards.get(str(args[name]))
    if card and card.out:
        return Objection("illegal", "out_of_game", {"argument": name})
    rivals = options if name == next(iter(args)) else [option]
    values = [v for o in rivals for v in o.choices.get(name) or [*o.extras[name], None]]
    data = {
        "argument": name,
        "value": _shown(args[name]),
        "legal": ", ".join(dict.fromkeys(_shown(value) for value in values if value != args[name])),
    }
    return Objection("illegal", "bad_choice", data)


def _shown(value: Any) -> str:
    return json.dumps(value[:40] if isinstance(value, str) else value, ensure_ascii=False)
