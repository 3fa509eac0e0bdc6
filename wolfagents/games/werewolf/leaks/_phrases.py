"""Does a whole text read like a wolf's notes? Often no one phrase does, but many lean that way.

A logistic regression over runs of one to three words. A second one screens for scaffolding, and a
third tells whether a sentence states the speaker's role or a teammate.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from pathlib import Path

from wolfagents.games.werewolf.leaks._reading import Reading

STANCE_FILE, SCREEN_FILE = "phrases.tsv", "screen.tsv"
BIAS = "<bias>"
_PADDING = 20  # so that a few words can't weigh as much as a paragraph


def log_odds(weights: dict[str, float], readings: Sequence[Reading]) -> float:
    found = phrases(readings)
    return weights[BIAS] + share(found) * sum(filter(None, map(weights.get, found)))


def phrases(readings: Iterable[Reading]) -> list[str]:
    """Runs of words, and of their concepts, each once."""
    tags = list(chain.from_iterable(reading.draft for reading in readings))
    words = [".", *(tag.word for tag in tags)]
    concepts = [".", *(tag.word if tag.concept == "<>" else tag.concept for tag in tags)]
    triples = zip(concepts, concepts[1:], concepts[2:], strict=False)
    runs = map(" ".join, chain(pairwise(words), pairwise(concepts), triples))
    return list(dict.fromkeys(chain(words, concepts, runs)))


def share(found: Sequence[str]) -> float:
    """What each phrase counts for."""
    return 1 / math.sqrt(len(found) + _PADDING)


def load(file: Path) -> dict[str, float]:
    lines = (line.split("\t") for line in file.read_text("utf-8").splitlines())
    return {phrase: float(weight) for phrase, weight in lines}
