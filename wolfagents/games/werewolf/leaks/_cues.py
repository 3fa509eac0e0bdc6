"""Finds the turns of phrase listed in `cues.toml`."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from wolfagents.games.werewolf.leaks._tokens import Sentence

_SYMBOL = re.compile(r"\.{2,3}|~+|[ ^]|\[.*?\]|\w+|[,:]")
_TURNS = "[,:]|SEAT|MATESEAT|VICTIM|YOU|THEY|NOT|IF|SAY|MAYBE|ASK|SUSPECT|CHECK|VOTE|PASSIVE|SEEM"
_SHORTHAND = {
    "~": r"(?:(?:REAL|ADMIT|JUST|TWO|ONEOF|DET(?: [^A-Z ,.:]+)??) ){0,4}",
    "~~": rf"(?:(?!(?:{_TURNS}) )[^ ]+ ){{0,6}}?",
    "~~~": r"(?:(?!(?:SEAT|MATESEAT|I|MY|NOBODY|ANYONE|SAY|VOTE) )[^ ]+ ){0,9}?",
    "..": r"(?:[^ ,]+ ){0,5}?",
    "...": r"(?:[^ ]+ ){0,14}?",
    "^": "(?<=^ )",
    " ": "",
}
# No cue is made of these alone, so a sentence with none of a cue's other concepts can be skipped.
_EVERYWHERE = {"I", "MY", "YOU", "THEY", "SEAT", "BE", "DET", "DE", "JUST", "NOT", "AND", "SAY"}


class Cue(NamedTuple):
    """A turn of phrase, its heading in `cues.toml`, and the first and last word it covers."""

    name: str
    kind: str
    first: int
    last: int


def find_cues(sentence: Sentence) -> Iterator[Cue]:
    symbols = [token.symbol for token in sentence]
    text, present = f" {' '.join(symbols)} ", set(symbols)
    for name, kind, pattern, telling in _patterns():
        for match in pattern.finditer(text) if present & telling else ():
            first, end = (text.count(" ", 0, place) - 1 for place in match.span())
            yield Cue(name, kind, first + match[0].startswith(","), end - 1)


@cache
def _patterns() -> list[tuple[str, str, re.Pattern[str], set[str]]]:
    groups = tomllib.loads((files(__package__) / "cues.toml").read_text("utf-8"))
    either = groups.pop("either")

    def expand(match: re.Match[str]) -> str:
        if match[0] in either:
            return f"(?:{_SYMBOL.sub(expand, either[match[0]])})"
        return _SHORTHAND.get(match[0], f"(?:{match[0]} )")

    patterns = []
    for kind, cues in groups.items():
        for name, forms in cues.items():
            source = _SYMBOL.sub(expand, "|".join(forms))
            telling = set(re.findall(r"\(\?:([A-Z]+) \)", source)) - _EVERYWHERE
            patterns.append((name, kind, re.compile(f"(?<= )(?:{source})"), telling))
    return patterns
