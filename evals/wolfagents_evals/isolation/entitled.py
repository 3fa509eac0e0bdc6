"""Reads `entitled.toml`: a second, independent account of who may know what."""

import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from wolfagents.engine import Event, Game, Seat
from wolfagents.games.werewolf.roles import ROLES
from wolfagents.testing.secrecy import told_by_plugins

_RULES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def learned(game: Game[Any], seat: Seat, role: str, events: Iterable[Event]) -> Iterator[Any]:
    """What the rules let this seat learn from these events."""
    for event in events:
        yield from told_by_plugins(game, seat, [event])
        data = event.data
        for rules in (_RULES["any_game"], _RULES.get(game.name, {})):
            sections = [rules.get("everyone", {})]
            sections += [rules.get("role", {}).get(kind, {}) for kind in _kinds_of(role)]
            sections += [
                s for on, s in rules.get("option", {}).items() if getattr(game.options, on)
            ]
            sections += [
                section
                for key, section in rules.get("named_in", {}).items()
                if seat in (named if isinstance(named := data.get(key), list) else [named])
            ]
            for parts in (section[event.type] for section in sections if event.type in section):
                yield event.type, [sorted(data[p]) if p == "out" else data.get(p) for p in parts]


def _kinds_of(role: str) -> list[str]:
    """A plugin's role may learn what the role that it extends may."""
    bases = ROLES[role].__mro__[1:] if role in ROLES else ()
    return [role, *(vars(base)["name"] for base in bases if "name" in vars(base))]
