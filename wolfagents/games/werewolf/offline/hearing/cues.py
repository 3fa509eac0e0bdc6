"""A speech as sentences of clauses of cues. The words for each kind are in `cues.<lang>.toml`."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

from wolfagents.engine.mentions import SEAT_ID
from wolfagents.engine.texts import LANGS, Texts

_MARKS = {
    "seat": SEAT_ID,
    "question": r"\?+[!.]*",
    "stop": r"[.!。;\n…]+",
    "pause": r"[,:()—–]|\s-+\s",
    "and": r"[、&/+]",
    "be": r"=|->|→",
}
_ANY_WORD = r"[a-z0-9]+|[\u3400-\u9fff]"
_BREAKS = ("pause", "but", "so")
_LONGEST_CLAUSE = 50  # cues; reading one takes time by the square of its length


class Cue(NamedTuple):
    kind: str
    value: str = ""  # which seat or role


Clause = list[Cue]


class Sentence(NamedTuple):
    clauses: list[Clause]  # each but the first begins with what set it apart
    asks: bool


def sentences(text: str, texts: Texts, roles: tuple[str, ...]) -> list[Sentence]:
    found: list[Sentence] = []
    clauses: list[Clause] = [[]]
    for cue in [*_cues(text, texts, roles), Cue("stop")]:
        if cue.kind in ("stop", "question"):
            found.append(Sentence([each for each in clauses if each], cue.kind == "question"))
            clauses = [[]]
        elif cue.kind in _BREAKS or len(clauses[-1]) >= _LONGEST_CLAUSE:
            clauses.append([cue])
        elif cue.kind != "noise":
            clauses[-1].append(cue)
    return [sentence for sentence in found if sentence.clauses]


def _cues(text: str, texts: Texts, roles: tuple[str, ...]) -> list[Cue]:
    """Where several could start at one place, the longest wins, and then the first listed."""
    plain = unicodedata.normalize("NFKC", text).replace("’", "'")
    matches = sorted(
        (match.start(), -match.end(), rank, cue, match[0])
        for rank, (cue, pattern) in enumerate(_lexicon(texts, roles))
        for match in pattern.finditer(plain)
    )
    cues, reached = [], 0
    for start, end, _, cue, words in matches:
        if start >= reached:
            reached = -end
            if cue.kind == "seat":
                cues.append(Cue("seat", words.upper()))
            else:  # a kind such as "me+be", for "I'm", stands for several cues
                cues += [Cue(kind, cue.value) for kind in cue.kind.split("+")]
    return cues


@cache
def _lexicon(texts: Texts, roles: tuple[str, ...]) -> list[tuple[Cue, re.Pattern[str]]]:
    """Every language at once, since people mix them."""
    listed: list[tuple[Cue, str]] = []
    for lang in LANGS:
        kinds = tomllib.loads(Path(__file__).with_suffix(f".{lang}.toml").read_text("utf-8"))
        listed += [(Cue(kind), words) for kind, lines in kinds.items() for words in lines]
    named = [
        (Cue("role", role), re.escape(name))
        for each in texts.in_every_language()
        for role in roles
        for name in (each.name(role), *each.entries.get(f"roles.{role}.also", ()))
    ]
    whole_words = [
        (cue, f"(?:(?<![a-z'])|(?![a-z]))(?:{words})(?:(?<![a-z])|(?![a-z]))")
        for cue, words in [*named, *listed]
    ]
    # An ending such as "'s" follows a word, so it can't be held to start one.
    others = [(Cue("be"), r"(?<=[a-z\d])'(?:s|re)\b"), (Cue("word"), _ANY_WORD)]
    marks = [(Cue(kind), mark) for kind, mark in _MARKS.items()]
    return [(cue, re.compile(p, re.IGNORECASE)) for cue, p in [*marks, *whole_words, *others]]
