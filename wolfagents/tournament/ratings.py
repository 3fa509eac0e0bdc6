"""Bradley-Terry ratings from deals that were played from both sides.

Say A is d stronger than B, and a deal favours its hidden side by h, both in log odds. A wins its
two games with log odds d + h and d - h, so the odds of A winning both against B winning both are
exp(2d), whatever h is. Fitting on such deals alone therefore removes the side's advantage, and
each deal's luck, exactly. A deal that the two split says nothing about either.
"""

from dataclasses import dataclass
from itertools import permutations
from math import comb, log, sqrt
from statistics import NormalDist
from typing import TypedDict

import numpy as np
from choix.opt import PairwiseFcts, opt_pairwise

AVERAGE = 1500
_POINTS = 400 / log(10) / 2  # Elo points per unit of the fit, which estimates 2d
# A normal prior, of about 250 points on the gap between two entrants, keeps a clean sweep finite.
_PENALTY = 0.125


class Estimate(TypedDict):
    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Fit:
    ratings: list[Estimate]
    # The first's rating less the second's. All these intervals hold together, 95 times in 100.
    gaps: dict[tuple[int, int], Estimate]


def fit(entrants: int, deals: list[tuple[int, int]]) -> Fit:
    """`deals` has the winner and the loser of each deal that wasn't split."""
    strengths = opt_pairwise(entrants, deals, alpha=_PENALTY)
    covariance = np.linalg.inv(PairwiseFcts(deals, _PENALTY).hessian(strengths))
    each, pairs = np.eye(entrants), list(permutations(range(entrants), 2))

    def estimate(weights: np.ndarray, base: float, risk: float) -> Estimate:
        value = base + _POINTS * float(weights @ strengths)
        error = _POINTS * sqrt(weights @ covariance @ weights)
        margin = NormalDist().inv_cdf(1 - risk / 2) * error
        return Estimate(value=value, low=value - margin, high=value + margin)

    return Fit(
        [estimate(one - 1 / entrants, AVERAGE, 0.05) for one in each],
        {(a, b): estimate(each[a] - each[b], 0, 0.05 / comb(entrants, 2)) for a, b in pairs},
    )
