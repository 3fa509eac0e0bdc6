"""Fits the logistic regressions over phrases: for stance, scaffolding and stating the role."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from training.cases import LEGAL, Case, statements
from training.variations import LongVariations
from wolfagents.games.werewolf.leaks import _phrases, _statements
from wolfagents.games.werewolf.leaks._reading import Reading, mentions, read

_TALK = 5000
_RAREST, _LOOSENESS, _FAINTEST = 3, 10, 0.05

Example = tuple[list[Reading], bool]  # and whether it leaks


def train(short: Sequence[Case], long: Sequence[Case], folder: Path) -> None:
    rng = Random(0)
    varied = map(LongVariations(long, rng).of, long)
    # Without short legal texts, shortness itself would look like a leak.
    talk = rng.sample([case for case in short if not case.leaks], _TALK)
    _save(_fit([*map(_whole, chain(long, varied, talk))]), folder / _phrases.STANCE_FILE)
    screen = [case for case in chain(short, long) if case.kind in ("scaffolding", *LEGAL)]
    _save(_fit([*map(_whole, screen)]), folder / _phrases.SCREEN_FILE)
    said = chain(statements(), (case for case in chain(short, long) if not case.leaks))
    _save(_fit([*chain.from_iterable(map(_alone, said))]), folder / _statements.PHRASES_FILE)


def _alone(case: Case) -> list[Example]:
    return [([one], case.leaks) for one in mentions(case.secrets, case.text).values()]


def _whole(case: Case) -> Example:
    return read(replace(case.secrets, private=()), case.text), case.leaks


def _save(weights: dict[str, float], file: Path) -> None:
    lines = (f"{phrase}\t{weight}\n" for phrase, weight in weights.items())
    file.write_text("".join(lines), "utf-8", newline="\n")


def _fit(examples: Sequence[Example]) -> dict[str, float]:
    names = DictVectorizer()
    table = names.fit_transform(_row(readings) for readings, _ in examples)
    leaks = np.array([leak for _, leak in examples])
    in_leaks, in_legal = (table[side].getnnz(axis=0) for side in (leaks, ~leaks))
    # A phrase that is met on one side far more than on the other may take a larger weight.
    lean = np.log((in_leaks + 1) / (in_leaks + 1).sum() / ((in_legal + 1) / (in_legal + 1).sum()))
    scale = np.abs(lean) * (in_leaks + in_legal >= _RAREST)
    model = LogisticRegression(C=_LOOSENESS, max_iter=500).fit(table.multiply(scale).tocsr(), leaks)
    weights = zip(names.feature_names_, (model.coef_[0] * scale).round(2).tolist(), strict=True)
    kept = {phrase: weight for phrase, weight in weights if abs(weight) >= _FAINTEST}
    return {_phrases.BIAS: round(float(model.intercept_[0]), 2)} | kept


def _row(readings: list[Reading]) -> dict[str, float]:
    """What each phrase counts for."""
    found = _phrases.phrases(readings)
    return dict.fromkeys(found, _phrases.share(found))
