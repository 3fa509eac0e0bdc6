"""How far a measured rate may be from the true one."""

from math import sqrt
from statistics import NormalDist


def wilson(successes: float, total: int, confidence: float = 0.95) -> tuple[float, float]:
    """The Wilson score interval of a rate. With no trials, the rate could be anything."""
    if total == 0:
        return 0.0, 1.0
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = (successes + z**2 / 2) / (total + z**2)
    spread = z * sqrt(successes * (total - successes) / total + z**2 / 4) / (total + z**2)
    # The ends are exact, so that rounding never puts an observed 0 or 1 outside its interval.
    return (centre - spread if successes else 0.0, centre + spread if successes < total else 1.0)
