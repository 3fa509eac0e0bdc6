"""Exact odds of each seat being a wolf, without listing the deals.

A deal's weight is a product over seats, so the total for each number of wolves is a coefficient
of the polynomial `product(good + wolf * x)`. That takes a few thousand steps at 18 seats, where
the deals number up to 43,758.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

from wolfagents.engine.events import Seat

Weights = Sequence[float]  # how well the evidence fits a seat being good, and being a wolf


def wolf_weights(
    weights: Mapping[Seat, Weights], alive: Collection[Seat], wolves: int, most_alive: int
) -> tuple[float, dict[Seat, float]]:
    """The weight of all deals that leave 1 to `most_alive` wolves alive, and of those among them
    in which each seat is a wolf."""
    living = {seat: pair for seat, pair in weights.items() if seat in alive}
    dead = {seat: pair for seat, pair in weights.items() if seat not in alive}
    living_total, living_seats = _by_count(living, wolves)
    dead_total, dead_seats = _by_count(dead, wolves)

    def joined(of_living: list[float], of_dead: list[float]) -> float:
        counts = range(1, min(most_alive, wolves) + 1)
        return sum(of_living[count] * of_dead[wolves - count] for count in counts)

    by_seat = {seat: joined(counts, dead_total) for seat, counts in living_seats.items()}
    by_seat |= {seat: joined(living_total, counts) for seat, counts in dead_seats.items()}
    return joined(living_total, dead_total), by_seat


def _by_count(
    weights: Mapping[Seat, Weights], wolves: int
) -> tuple[list[float], dict[Seat, list[float]]]:
    """For 0 to `wolves` wolves in this group: the total weight, and that with each seat a wolf."""
    before = _running_products(weights.values(), wolves)
    after = _running_products(reversed(list(weights.values())), wolves)[::-1]
    by_seat = {
        seat: [
            wolf * sum(before[i][j] * after[i + 1][count - 1 - j] for j in range(count))
            for count in range(wolves + 1)
        ]
        for i, (seat, (_, wolf)) in enumerate(weights.items())
    }
    return before[-1], by_seat


def _running_products(weights: Iterable[Weights], degree: int) -> list[list[float]]:
    products = [[1.0] + [0.0] * degree]
    for good, wolf in weights:
        last = products[-1]
        products.append([good * a + wolf * b for a, b in zip(last, [0.0, *last], strict=False)])
    return products
