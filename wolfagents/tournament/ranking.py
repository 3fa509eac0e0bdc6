"""From finished games to deals won, and from those to who is stronger."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from math import ceil
from typing import Any

from wolfagents.settings import BUILT_IN
from wolfagents.tournament.ratings import Fit
from wolfagents.tournament.schedule import Fixture, Schedule
from wolfagents.tournament.stored import Slot
from wolfagents.tournament.tally import SIDES, GameResult, Side


@dataclass(frozen=True, slots=True)
class Played:
    id: str
    fixture: Fixture
    result: GameResult

    @property
    def winner(self) -> int | None:
        return self.entrant(self.result.won) if self.result.won else None

    def entrant(self, side: Side) -> int:
        return self.fixture.hidden if side == "hidden" else self.fixture.open


class Ranking:
    def __init__(self, schedule: Schedule, slots: Iterable[Slot]) -> None:
        self._schedule = schedule
        self.games = [
            Played(slot.game_id, schedule.fixture(slot.number), slot.result)
            for slot in slots
            if slot.result
        ]
        by_deal = defaultdict(list)
        for game in self.games:
            by_deal[game.fixture.deal].append(game)
        self.deals = list(by_deal.values())
        self._llms = {n for n, route in enumerate(schedule.routes) if route.model not in BUILT_IN}
        self.rated = [deal for deal in self.deals if all(map(self._played_by_its_models, deal))]

        whole = [deal for deal in self.rated if len(deal) == 2]
        # The entrants that have played a whole deal. The fit knows them by their places here.
        self._ranked = sorted({schedule.on_trial(game.fixture) for deal in whole for game in deal})
        self._taken: list[tuple[int, int]] = []  # the winner and the loser of each deal
        for deal in whole:
            wins = Counter(game.winner for game in deal)
            loser, winner = sorted(
                (schedule.on_trial(g.fixture) for g in deal), key=wins.__getitem__
            )
            if wins[winner] > wins[loser]:
                self._taken.append((self._ranked.index(winner), self._ranked.index(loser)))
        self._fit = (
            Fit(len(self._ranked), self._taken, swapped=not schedule.held) if whole else None
        )

    @property
    def settled(self) -> bool:
        everyone = len(self._ranked) == len(self._schedule.models)
        return bool(self._fit and everyone and self._fit.all_apart())

    def rating(self, entrant: int) -> dict[str, Any] | None:
        if not self._fit or entrant not in self._ranked:
            return None
        place = self._ranked.index(entrant)
        won, lost = (sum(deal[end] == place for deal in self._taken) for end in (0, 1))
        return {**self._fit.rating(place), "deals_won": won, "deals_lost": lost}

    def comparisons(self) -> list[dict[str, Any]]:
        """Of every two entrants that have a rating, the better first."""
        if not (fit := self._fit):
            return []
        order = sorted(range(len(self._ranked)), key=lambda place: -fit.rating(place)["value"])
        names, record = self._schedule.names, Counter(self._taken)
        comparisons = []
        for first, second in combinations(order, 2):
            gap = fit.gap(first, second)
            apart = gap.points["low"] > 0
            more = gap.growth and 2 * max(1, ceil((gap.growth - 1) * len(self.games) / 2))
            comparisons.append(
                {
                    "first": names[self._ranked[first]],
                    "second": names[self._ranked[second]],
                    "deals_won": record[first, second],
                    "deals_lost": record[second, first],
                    "gap": gap.points,
                    "told_apart": apart,
                    "more_games": 0 if apart else more,
                }
            )
        return comparisons

    def _played_by_its_models(self, game: Played) -> bool:
        """A game in which most of an LLM's moves were made for it says nothing about that LLM."""
        tallies = (game.result.tallies.get(s, {}) for s in SIDES if game.entrant(s) in self._llms)
        return all(2 * each.get("fallbacks", 0) <= each.get("decisions", 0) for each in tallies)
