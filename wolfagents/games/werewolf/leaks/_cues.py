"""Finds the turns of phrase listed in `cues.toml`."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from wolfagents.games.werewolf.leaks._tokens import Sentence

HINT = "hint"

_SYMBOL = re.compile(r"\.{2,3}|[~ ^]|\[.*?\]|\w+|[,:]")
_SHORTHAND = {
    "~": r"(?:(?:REAL|ADMIT|JUST|TWO|ONEOF|DET(?: [^A-Z ,.:]+)??) ){0,4}",
    "..": r"(?:[^ ,]+ ){0,5}?",
    "...": r"(?:[^ ]+ ){0,14}?",
    "^": "(?<=^ )",
    " ": "",
}


class Cue(NamedTuple):
    """A turn of phrase, the kind of leak it marks (or HINT), and the words it covers."""

    name: str
    kind: str
    first: int
    last: int


def find_cues(sentence: Sentence) -> Iterator[Cue]:
    text = " " + "".join(f"{token.symbol} " for token in sentence)
    for name, kind, pattern in _patterns():
        for match in pattern.finditer(text):
            first, end = (text.count(" ", 0, place) - 1 for place in match.span())
            yield Cue(name, kind, first + match[0].startswith(","), end - 1)


@cache
def _patterns() -> list[tuple[str, str, re.Pattern[str]]]:
    groups = tomllib.loads((files(__package__) / "cues.toml").read_text("utf-8"))
    return [
        (name, kind, re.compile(f"(?<= )(?:{_SYMBOL.sub(_expand, cue)})"))
        for kind, cues in groups.items()
        for name, cue in cues.items()
    ]


def _expand(symbol: re.Match[str]) -> str:
    return _SHORTHAND.get(symbol[0], f"(?:{symbol[0]} )")
