"""Scores a draft with two models that err in different ways: a linear one, and the networks."""

import math
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from wolfagents.games.werewolf.leaks._network import Array

KINDS = ("confession", "teammate", "night_knowledge", "private_quote", "scaffolding")
BIAS = "(bias)"

# Log-odds above which a draft is blocked. Lower catches more and blocks more legal speech.
THRESHOLD = 0.3

_USUAL_LENGTH = 30  # Words.
_ALLOWANCE = 1.5
# Orders to the table ("Keep it short, everyone") read like notes to self, so those need more proof.
_HANDICAP = {"scaffolding": 0.75}

Weights = dict[str, tuple[float, ...]]


def log_odds(weights: Weights, draft: Sequence[set[str]]) -> Array:
    """The linear model's log-odds of each kind, in the sentence where they are highest."""
    sums = [
        [*map(sum, zip(weights[BIAS], *filter(None, map(weights.get, features)), strict=True))]
        for features in draft
    ]
    return np.asarray(np.max(sums, axis=0), np.float32)


def verdict(opinions: Sequence[Array], wolf: bool, length: int) -> tuple[str, float]:
    """The likeliest kind of leak, and the models' mean log-odds that there is any."""
    # Other roles have nothing to confess, and may lie or reveal as they like.
    kinds = KINDS if wolf else ("scaffolding",)
    odds = np.array(opinions)[:, [KINDS.index(kind) for kind in kinds]]
    odds -= [_HANDICAP.get(kind, 0) for kind in kinds]
    # A long speech has more chances to look guilty by accident.
    allowance = _ALLOWANCE * math.log(max(1, length / _USUAL_LENGTH))
    score = float(np.logaddexp.reduce(odds, axis=1).mean()) - allowance
    return kinds[odds.mean(axis=0).argmax()], score


@cache
def shipped() -> Weights:
    """Each line holds a feature and its weight for each kind, in hundredths."""
    table = (files(__package__) / "weights.tsv").read_text("utf-8")
    rows = (line.split("\t") for line in table.splitlines())
    return {name: tuple(int(cell or 0) / 100 for cell in cells) for name, *cells in rows}
