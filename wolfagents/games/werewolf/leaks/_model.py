"""A linear model for each kind of leak, which scores a draft by its worst sentence."""

import math
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

KINDS = ("confession", "teammate", "night_knowledge", "private_quote", "scaffolding")
BIAS = "(bias)"

_USUAL_LENGTH = 45  # Words.

Weights = dict[str, tuple[float, ...]]


def scores(weights: Weights, draft: Sequence[set[str]], length: int) -> dict[str, float]:
    """Each kind's score, where anything above zero blocks."""
    sums = [
        map(sum, zip(weights[BIAS], *filter(None, map(weights.get, features)), strict=True))
        for features in draft
    ]
    # A long speech has more chances to look guilty by accident.
    allowance = 1.5 * math.log(max(1, length / _USUAL_LENGTH))
    return {
        kind: max(column) - allowance
        for kind, column in zip(KINDS, zip(*sums, strict=True), strict=True)
    }


@cache
def shipped() -> Weights:
    """Each line holds a feature and its weight for each kind, in hundredths."""
    table = (files(__package__) / "weights.tsv").read_text("utf-8")
    rows = (line.split("\t") for line in table.splitlines())
    return {name: tuple(int(cell or 0) / 100 for cell in cells) for name, *cells in rows}
