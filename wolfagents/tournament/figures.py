"""An entrant's figures, from its tallies. What wasn't observed is None, never zero."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from wolfagents.settings import Price
from wolfagents.tournament.rates import rate
from wolfagents.tournament.tally import BINS, Tally

Total = defaultdict[str, float]


def total(tallies: Iterable[Tally]) -> Total:
    summed: Total = defaultdict(float)
    for tally in tallies:
        for name, count in tally.items():
            summed[name] += count
    return summed


def play(deals: list[Total]) -> dict[str, Any]:
    """How well it found the hidden side, and how well it kept to the tools."""
    summed = total(deals)
    base_rate = _ratio(sum(summed[f"bin{n}.true"] for n in range(BINS)), summed["beliefs"])
    return {
        "vote_accuracy": rate((deal["right_votes"], deal["votes"]) for deal in deals),
        "abstentions": int(summed["abstentions"]),
        "beliefs": int(summed["beliefs"]),
        "brier": _ratio(summed["squared_error"], summed["beliefs"]),
        "brier_of_base_rate": None if base_rate is None else base_rate * (1 - base_rate),
        "calibration": [
            {
                "low": number / BINS,
                "high": (number + 1) / BINS,
                "count": int(count),
                "stated": summed[f"bin{number}.stated"] / count,
                "observed": summed[f"bin{number}.true"] / count,
            }
            for number in range(BINS)
            if (count := summed[f"bin{number}.count"])
        ],
        "decisions": int(summed["decisions"]),
        "valid_first_try": rate((deal["valid_first"], deal["decisions"]) for deal in deals),
        "leaks_blocked": int(summed["leaks_blocked"]),
        "fallbacks": int(summed["fallbacks"]),
        "unanswered": int(summed["unanswered"]),
    }


def usage(summed: Total, price: Price | None) -> dict[str, Any]:
    """Tokens and cost cover the calls that reported usage; `calls_without_usage` are the rest."""
    known = summed["metered"] > 0
    return {
        "model_calls": int(summed["calls"]),
        "seconds_per_call": _ratio(summed["seconds"], summed["replies"]),
        "calls_without_usage": int(summed["unmetered"]),
        "input_tokens": int(summed["input_tokens"]) if known else None,
        "output_tokens": int(summed["output_tokens"]) if known else None,
        "thinking_tokens": int(summed["thinking_tokens"]) if known else None,
        "cache_write_tokens": int(summed["cache_write_tokens"]) if known else None,
        "cache_hit_rate": _ratio(summed["cached_tokens"], summed["cacheable_tokens"]),
        "cost": cost(summed, price) if known and price else None,
    }


def cost(summed: Total, price: Price) -> float:
    discount = 0 if price.cached_input is None else price.input - price.cached_input
    read = summed["input_tokens"] * price.input - summed["cached_tokens"] * discount
    surcharge = 0 if price.cache_write is None else price.cache_write - price.input
    read += summed["cache_write_tokens"] * surcharge
    return (read + summed["output_tokens"] * price.output) / 1e6


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
