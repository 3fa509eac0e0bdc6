"""Is the call a legal move?"""

import json
from typing import Any, TypeVar

from pydantic import ValidationError

from wolfagents.engine.asks import Ask, Move
from wolfagents.engine.decisions import Objection
from wolfagents.engine.events import View
from wolfagents_tools.base import Action, Tool

ToolT = TypeVar("ToolT", bound=Tool)


def parse(tool: type[ToolT], arguments: str) -> ToolT | Objection:
    try:
        return tool.model_validate_json(arguments)
    except ValidationError as error:
        problems = error.errors()
    if not problems[0]["loc"]:
        return Objection("illegal", "malformed")
    listed = "; ".join(f"`{problem['loc'][0]}`: {problem['msg']}" for problem in problems[:4])
    return Objection("illegal", "bad_arguments", {"problems": listed})


def legal_move(view: View, ask: Ask, call: Action) -> Move | Objection:
    args = call.model_dump(exclude={"reasoning", "confidence"})
    options = [option for option in ask.options if option.tool.name == call.name]
    # Judge the call by the option that it comes closest to, starting from the first argument.
    option = max(options, key=lambda o: [name not in o.flaws(args) for name in args])
    for name, legal in option.choices.items():
        if args[name] is None and len(legal) == 1:
            args[name] = legal[0]  # "heal" can only mean tonight's victim
    if not (flaws := option.flaws(args)):
        return Move(call.name, args)
    name = flaws[0]
    if args[name] == view.seat and view.seat not in ask.targets:
        return Objection("illegal", "yourself", {"argument": name})
    card = view.cards.get(args[name])
    if card and card.out:
        return Objection("illegal", "out_of_game", {"argument": name})
    rivals = options if name == next(iter(args)) else [option]
    values = [v for o in rivals for v in o.choices.get(name) or [*o.extras[name], None]]
    data = {
        "argument": name,
        "value": _shown(args[name]),
        "legal": ", ".join(_shown(value) for value in dict.fromkeys(values) if value != args[name]),
    }
    return Objection("illegal", "bad_choice", data)


def _shown(value: Any) -> str:
    return json.dumps(value[:40] if isinstance(value, str) else value, ensure_ascii=False)
