"""Reduces a sentence to the few distinctions that decide most cases."""

from collections.abc import Iterator
from itertools import groupby

from wolfagents.games.werewolf.leaks._tokens import Sentence

# Broad classes of concepts, through which rare phrasings share their evidence.
BROAD = {
    concept: name
    for name, concepts in {
        "me": "I MY SELF", "us": "WE OUR DUO", "mate": "MATESEAT", "victim": "VICTIM",
        "other": "SEAT THEY YOU YOUALL ANYONE", "wolf": "WOLF PACK WOLFISH", "ally": "MATE FRIEND",
        "kill": "KILL STRIKE TARGET", "save": "SAVE POTION SURVIVE WITCH", "good": "VILLAGE SEER",
        "night": "NIGHT LASTNIGHT TONIGHT WHISPER", "trick": "FAKE HIDE TRICK SEEM",
        "not": "NOT NOBODY WRONG", "if": "IF WOULD MIGHT", "say": 'SAY MAYBE SUSPECT "',
        "yes": "ADMIT RIGHT", "ask": "ASK ?", "vote": "VOTE", "meta": "META SPEECH MUSE",
    }.items()
    for concept in concepts.split()
}  # fmt: skip
_STAKES = {"wolf", "ally", "kill", "night", "trick", "victim"}
_HEDGES = {"not", "if", "say", "ask"}
_OWN = {"me", "us", "mate", "victim"}


def outline(tokens: Sentence) -> list[str]:
    """A sentence in broad terms, such as "if me wolf ask"."""
    return [name for name, _ in groupby(filter(None, (BROAD.get(t.symbol) for t in tokens)))]


def of_outline(before: list[str], own: list[str], after: list[str]) -> Iterator[str]:
    """Runs of the outline, and what surrounds each thing at stake, here and next door."""
    marked = ["^", *own, "$"]
    for size in (2, 3, 4):
        yield from (f"run:{' '.join(marked[i : i + size])}" for i in range(len(marked) - size + 1))
    present = set(own)
    hedges = "+".join(sorted(present & _HEDGES))
    anywhere = not _HEDGES.isdisjoint([*before, *own, *after])
    for stake in present & _STAKES:
        for person in present & _OWN or {"nobody"}:
            about = f"with:{person} {stake}"
            yield from (about, f"{about} /{hedges}", f"{about} hedged={anywhere}")
            yield from (f"{about} {name}" for name in present)
            yield from (f"{about} <{name}" for name in before or ["^"])
            yield from (f"{about} >{name}" for name in after or ["$"])
    yield from (f"with:{name} <{stake}" for name in present for stake in _STAKES & set(before))
