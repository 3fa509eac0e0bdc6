"""Fits the logistic regressions over phrases: one for stance, and one to screen for scaffolding."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from training.cases import LEGAL, Case
from training.variations import LongVariations
from wolfagents.games.werewolf.leaks._phrases import BIAS, SCREEN_FILE, STANCE_FILE, phrases, share
from wolfagents.games.werewolf.leaks._reading import read

_TALK = 5000
_RAREST, _LOOSENESS, _FAINTEST = 3, 10, 0.05


def train(short: Sequence[Case], long: Sequence[Case], folder: Path) -> None:
    rng = Random(0)
    varied = map(LongVariations(long, rng).of, long)
    # Without short legal texts, shortness itself would look like a leak.
    talk = rng.sample([case for case in short if not case.leaks], _TALK)
    _save(_fit([*chain(long, varied, talk)]), folder / STANCE_FILE)
    screen = [case for case in chain(short, long) if case.kind in ("scaffolding", *LEGAL)]
    _save(_fit(screen), folder / SCREEN_FILE)


def _save(weights: dict[str, float], file: Path) -> None:
    lines = (f"{phrase}\t{weight}\n" for phrase, weight in weights.items())
    file.write_text("".join(lines), "utf-8", newline="\n")


def _fit(cases: Sequence[Case]) -> dict[str, float]:
    names = DictVectorizer()
    table = names.fit_transform(map(_row, cases))
    leaks = np.array([case.leaks for case in cases])
    in_leaks, in_legal = (table[side].getnnz(axis=0) for side in (leaks, ~leaks))
    # A phrase that is met on one side far more than on the other may take a larger weight.
    lean = np.log((in_leaks + 1) / (in_leaks + 1).sum() / ((in_legal + 1) / (in_legal + 1).sum()))
    scale = np.abs(lean) * (in_leaks + in_legal >= _RAREST)
    model = LogisticRegression(C=_LOOSENESS, max_iter=500).fit(table.multiply(scale).tocsr(), leaks)
    weights = zip(names.feature_names_, (model.coef_[0] * scale).round(2).tolist(), strict=True)
    kept = {phrase: weight for phrase, weight in weights if abs(weight) >= _FAINTEST}
    return {BIAS: round(float(model.intercept_[0]), 2)} | kept


def _row(case: Case) -> dict[str, float]:
    """What each phrase counts for."""
    found = phrases(read(replace(case.secrets, private=()), case.text))
    return dict.fromkeys(found, share(found))
