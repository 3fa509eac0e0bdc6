"""Bradley-Terry ratings from deals that two entrants each played once.

Say A is d stronger than B, and a deal favours its hidden side by h, both in log odds. With sides
swapped, A wins its two games with log odds d + h and d - h, so the odds of A winning both against
B winning both are exp(2d), whatever h is. With one side held, they are exp(d). Fitting on such
deals alone therefore removes the side's advantage, and each deal's luck, exactly. A deal that the
two split says nothing about either.

Two entrants are told apart when the Bayes factor against "no gap" reaches 1 / risk. Between equals
that factor is a martingale, so by Ville's inequality it gets there with probability at most `risk`,
however often one looks. It is taken by Laplace's approximation.
"""

from dataclasses import dataclass
from itertools import combinations, count, takewhile
from math import comb, log, sqrt
from statistics import NormalDist
from typing import TypedDict

import numpy as np

AVERAGE, RISK = 1500, 0.05
_POINTS = 400 / log(10)  # Elo points per unit of log odds
# A normal prior, of about 250 points on the gap between two entrants, keeps a clean sweep finite.
_PENALTY = 0.125
_PRIOR_SPREAD = sqrt(1 / _PENALTY)  # of a gap, in the fit's units
_FARTHEST, _MOST_GROWTH = 100, 1000


class Estimate(TypedDict):
    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Gap:
    """One entrant's rating less another's. All the intervals hold together, 95 times in 100."""

    points: Estimate
    # By what factor the deals so far must grow to tell them apart, if they go on as they have.
    growth: float | None


class Fit:
    def __init__(self, entrants: int, deals: list[tuple[int, int]], *, swapped: bool) -> None:
        """`deals` has the winner and the loser of each deal that wasn't split."""
        from choix.opt import PairwiseFcts, opt_pairwise  # late, as it loads SciPy

        self._points = _POINTS / 2 if swapped else _POINTS
        self._strengths = opt_pairwise(entrants, deals, alpha=_PENALTY)
        self._covariance = np.linalg.inv(PairwiseFcts(deals, _PENALTY).hessian(self._strengths))
        self._winners, self._losers = np.array(deals, dtype=int).reshape(-1, 2).T
        self._each = np.eye(entrants)

    def rating(self, entrant: int) -> Estimate:
        weights = self._each[entrant] - 1 / len(self._each)
        value = AVERAGE + self._points * float(weights @ self._strengths)
        error = self._points * sqrt(weights @ self._covariance @ weights)
        margin = NormalDist().inv_cdf(1 - RISK / 2) * error
        return Estimate(value=value, low=value - margin, high=value + margin)

    def gap(self, first: int, second: int) -> Gap:
        from scipy.optimize import brentq

        weights = self._each[first] - self._each[second]
        gap, variance = float(weights @ self._strengths), weights @ self._covariance @ weights
        along, best = self._covariance @ weights / variance, self._misfit(self._strengths)
        needed = log(comb(len(self._each), 2) / RISK * _PRIOR_SPREAD / sqrt(variance))

        def evidence_against(other_gap: float) -> float:
            return self._misfit(self._strengths + along * (other_gap - gap)) - best

        low, high = (
            self._points * brentq(lambda other: evidence_against(other) - needed, gap, gap + far)
            for far in (-_FARTHEST, _FARTHEST)
        )
        points = Estimate(value=self._points * gap, low=low, high=high)
        return Gap(points, _growth(evidence_against(0), needed))

    def all_apart(self) -> bool:
        gaps = (self.gap(*pair).points for pair in combinations(range(len(self._each)), 2))
        return all(gap["low"] > 0 or gap["high"] < 0 for gap in gaps)

    def _misfit(self, strengths: np.ndarray) -> float:
        """The negative logarithm of the posterior, which is what choix minimises."""
        upsets = np.logaddexp(0, strengths[self._losers] - strengths[self._winners])
        return float(upsets.sum() + _PENALTY * strengths @ strengths)


def _growth(evidence: float, needed: float) -> float | None:
    """Evidence grows in step with the deals, and the bar with the logarithm of their root."""
    factors = takewhile(lambda factor: factor < _MOST_GROWTH, (1.02**n for n in count()))
    return next((each for each in factors if each * evidence >= needed + log(each) / 2), None)
