"""A rate with its 95% interval, where what happens within one deal isn't independent."""

from collections.abc import Iterable
from typing import TypedDict

from wolfagents.intervals import wilson


class ClusteredRate(TypedDict):
    value: float
    low: float
    high: float
    count: int
    total: int


def rate(deals: Iterable[tuple[float, float]]) -> ClusteredRate | None:
    """From each deal's successes and trials. None if there were no trials."""
    tried = [(count, total) for count, total in deals if total]
    if not tried:
        return None
    count, total = (round(sum(column)) for column in zip(*tried, strict=True))
    value = count / total
    worth = _independent_trials(tried, value, total)
    low, high = wilson(value * worth, worth)
    return ClusteredRate(value=value, low=low, high=high, count=count, total=total)


def _independent_trials(deals: list[tuple[float, float]], value: float, total: int) -> int:
    """Korn and Graubard's effective sample size, kept between one per deal and one per trial."""
    from scipy.special import ndtri, stdtrit  # late, so that a single game doesn't load SciPy

    number = len(deals)
    scatter = sum((count - value * trials) ** 2 for count, trials in deals)
    if number == 1 or value in (0, 1):
        return number
    variance = number / (number - 1) * scatter / total**2
    worth = min(total, value * (1 - value) / variance) if variance else total
    return max(number, int(worth * (ndtri(0.975) / stdtrit(number - 1, 0.975)) ** 2))
