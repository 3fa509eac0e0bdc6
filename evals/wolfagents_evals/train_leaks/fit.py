"""Fits a logistic regression for each kind of leak, to drafts that are labelled as a whole."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array

from wolfagents.games.werewolf.leaks._model import BIAS, KINDS, Weights
from wolfagents.games.werewolf.leaks._network import Words

Floats = NDArray[np.float64]

_PENALTY = 5.0
_RAREST = 4
_SMALLEST = 0.04
_FREEDOM = {"cue": 3.0, "echo": 3.0}  # These say more than any one word, so they may weigh more.

# Each kind has weights of its own, and the kinds that show a wolf's guilt share one more set.
_MIX = np.vstack([np.eye(len(KINDS)), [1, 1, 1, 0.5, 0]])


class Lesson(NamedTuple):
    """A draft as each model sees it, its label, and how much it counts."""

    sentences: list[set[str]]
    words: Words
    leak: str | None
    importance: float


def fit(lessons: Sequence[Lesson]) -> Weights:
    """Learn weights that add up to a sentence's log-odds of each kind."""
    seen = Counter(name for lesson in lessons for name in set().union(*lesson.sentences))
    names = sorted(name for name, count in seen.items() if count >= _RAREST)
    freedom = np.array([[_FREEDOM.get(name.partition(":")[0], 1.0)] for name in names])
    rows = matrix([sentence for lesson in lessons for sentence in lesson.sentences], names)
    draft_of = np.repeat(np.arange(len(lessons)), [len(lesson.sentences) for lesson in lessons])
    starts = np.flatnonzero(np.diff(draft_of, prepend=-1))
    target = np.array([[lesson.leak == kind for kind in KINDS] for lesson in lessons], dtype=float)
    # A kind is learned against legal speech. Other leaks are blocked either way, so they sit out.
    legal = 1 - target.sum(axis=1, keepdims=True)
    counts = (target + legal) * [[lesson.importance] for lesson in lessons]

    def unpack(flat: Floats) -> tuple[Floats, Floats]:
        return flat[: len(KINDS)], flat[len(KINDS) :].reshape(len(names), len(_MIX))

    def loss(flat: Floats) -> tuple[float, Floats]:
        bias, free = unpack(flat)
        odds = np.exp(np.clip(rows @ (freedom * free @ _MIX) + bias, -40, 40))
        total = np.add.reduceat(odds, starts)  # A draft leaks if any of its sentences does.
        value = (counts * (np.log1p(total) - target * np.log(total))).sum()
        blame = (counts * (total / (1 + total) - target) / total)[draft_of] * odds
        slope = freedom * (rows.T @ blame) @ _MIX.T + _PENALTY * free
        return value + _PENALTY / 2 * (free**2).sum(), np.append(blame.sum(axis=0), slope)

    start = np.append(np.full(len(KINDS), -3.0), np.zeros((len(names), len(_MIX))))
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60, "maxcor": 5})
    bias, free = unpack(best.x)
    weights = freedom * free @ _MIX
    weights[np.abs(weights) < _SMALLEST] = 0
    table = np.vstack([bias, weights]).round(2).tolist()
    return {name: tuple(row) for name, row in zip([BIAS, *names], table, strict=True) if any(row)}


def matrix(sentences: Sequence[Iterable[str]], names: list[str]) -> csr_array:
    """A row for each of `sentences`, with a one under each of `names` that it has."""
    index = {name: column for column, name in enumerate(names)}
    columns = [sorted(index[name] for name in sentence if name in index) for sentence in sentences]
    ends = np.cumsum([0, *map(len, columns)])
    flat = [column for row in columns for column in row]
    return csr_array(
        (np.ones(len(flat), np.float32), flat, ends), shape=(len(sentences), len(names))
    )
