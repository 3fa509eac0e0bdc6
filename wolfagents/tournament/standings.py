"""A tournament's standings, as plain JSON values. docs/tournaments.md explains every key."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from wolfagents.settings import BUILT_IN, judge_route
from wolfagents.store import Legend
from wolfagents.store.record import Store
from wolfagents.tournament import figures, ratings, stored
from wolfagents.tournament.budget import Budget
from wolfagents.tournament.prices import price
from wolfagents.tournament.rates import rate
from wolfagents.tournament.schedule import Fixture, Schedule
from wolfagents.tournament.tally import SIDES, GameResult, Side

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class _Game:
    id: str
    fixture: Fixture
    result: GameResult

    def entrant(self, side: Side) -> int:
        return self.fixture.hidden if side == "hidden" else self.fixture.open

    @property
    def winner(self) -> int | None:
        return self.entrant(self.result.won) if self.result.won else None


def report(store: Store, tournament_id: str) -> Json:
    """Of the games finished so far. Entrants come best first."""
    row = stored.tournament(store, tournament_id)
    schedule, names = row.schedule, row.schedule.names
    slots = stored.slots(store, row.id)
    games = [
        _Game(slot.game_id, schedule.fixture(slot.number), slot.result)
        for slot in slots
        if slot.result
    ]
    by_deal = defaultdict(list)
    for game in games:
        by_deal[game.fixture.deal].append(game)
    deals = list(by_deal.values())
    rated = [deal for deal in deals if all(_played_by_its_models(schedule, game) for game in deal)]
    entrants = [_entrant(row, number, deals, rated) for number in range(len(names))]
    comparisons = _rank(entrants, [deal for deal in rated if len(deal) == 2])
    config, judge = schedule.config, judge_route(schedule.config)
    legend, options = _as_stored(store, row)
    judging = figures.total(game.result.tallies.get("judge", {}) for game in games)
    return {
        "tournament_id": row.id,
        "games": len(games),
        "planned": schedule.games,
        "unfinished": len(slots) - len(games),
        "games_for_all_pairs": schedule.games_for_all_pairs,
        "token_budget": schedule.token_budget,
        "tokens_spent": Budget(store, None, slots).spent,
        "game": config.game,
        "options": options,
        "lang": schedule.config.lang,
        "seed": schedule.config.seed,
        "hidden_side": legend.hidden_side,
        "hidden_win_rate": rate((sum(g.result.won == "hidden" for g in d), len(d)) for d in rated),
        "unrated": len(games) - sum(map(len, rated)),
        "draws": sum(game.winner is None for game in games),
        "unpaired": sum(len(deal) == 1 for deal in deals) if len(names) > 1 else 0,
        "entrants": sorted(entrants, key=_standing),
        "comparisons": comparisons,
        "judge": judge and figures.usage(judging, price(config, judge, row.created)),
        "results": [
            {
                "game_id": game.id,
                "deal": game.fixture.deal,
                **{side: names[game.entrant(side)] for side in SIDES},
                "winner": game.result.winner,
                "won": game.result.won,
            }
            for game in games
        ],
    }


def legend_of(store: Store, tournament_id: str) -> Legend:
    return _as_stored(store, stored.tournament(store, tournament_id))[0]


def _as_stored(store: Store, row: stored.Tournament) -> tuple[Legend, Json]:
    """The legend and options of its first game, so that a report outlives the game's rules."""
    sql = (
        "SELECT id FROM tournament_games JOIN games ON id = game_id WHERE tournament_id = ? LIMIT 1"
    )
    for first in store.query(sql, row.id):
        setup = store.game(first["id"]).setup
        return setup.legend, setup.config.options | row.schedule.config.options
    rules = row.schedule.config.rules()
    return Legend.of(rules, ()), rules.options.model_dump(mode="json")


def _played_by_its_models(schedule: Schedule, game: _Game) -> bool:
    """A game in which most of an LLM's moves were made for it says nothing about that LLM."""
    tallies = (
        game.result.tallies.get(side, {})
        for side in SIDES
        if schedule.resolved(game.entrant(side)).model not in BUILT_IN
    )
    return all(2 * each.get("fallbacks", 0) <= each.get("decisions", 0) for each in tallies)


def _entrant(
    row: stored.Tournament, number: int, deals: list[list[_Game]], rated: list[list[_Game]]
) -> Json:
    schedule, rated_deals = row.schedule, {deal[0].fixture.deal for deal in rated}
    # For each deal, the games that this entrant played in it, and from which side.
    own = [
        [(g, side) for g in deal for side in SIDES if g.entrant(side) == number] for deal in deals
    ]

    def wins(played: Iterable[list[tuple[_Game, Side]]], *sides: Side) -> Any:
        counted = (deal for deal in played if deal and deal[0][0].fixture.deal in rated_deals)
        won = ([g.result.won == side for g, side in deal if side in sides] for deal in counted)
        return rate((sum(deal), len(deal)) for deal in won)

    tallies = [figures.total(g.result.tallies.get(s, {}) for g, s in deal) for deal in own if deal]
    model, games = schedule.models[number], len({game.id for deal in own for game, _ in deal})
    route = schedule.resolved(number)
    swapped = [mine for mine, deal in zip(own, deals, strict=True) if len(deal) == 2]
    return {
        "name": schedule.names[number],
        "model": model,
        "label": route.label,
        "built_in": route.model in BUILT_IN,
        "games": games,
        "rating": None,
        "win_rate": wins(swapped, *SIDES),
        "hidden_win_rate": wins(own, "hidden"),
        "open_win_rate": wins(own, "open"),
        **figures.play(tallies),
        **figures.usage(figures.total(tallies), price(schedule.config, route, row.created)),
    }


def _rank(entrants: list[Json], swapped: list[list[_Game]]) -> list[Json]:
    """Give each entrant that has played a whole deal its rating, and compare every two."""
    rated = sorted({game.fixture.hidden for deal in swapped for game in deal})
    if not rated:
        return []
    taken = []  # the winner and the loser of each deal, by their places in `rated`
    for deal in swapped:
        wins = Counter(game.winner for game in deal)
        loser, winner = sorted((game.fixture.hidden for game in deal), key=wins.__getitem__)
        if wins[winner] > wins[loser]:
            taken.append((rated.index(winner), rated.index(loser)))
    fit, record = ratings.fit(len(rated), taken), Counter(taken)
    for place, number in enumerate(rated):
        won, lost = (sum(deal[end] == place for deal in taken) for end in (0, 1))
        entrants[number]["rating"] = {**fit.ratings[place], "deals_won": won, "deals_lost": lost}
    order = sorted(range(len(rated)), key=lambda place: _standing(entrants[rated[place]]))
    return [
        {
            "first": entrants[rated[a]]["name"],
            "second": entrants[rated[b]]["name"],
            "deals_won": record[a, b],
            "deals_lost": record[b, a],
            "gap": fit.gaps[a, b],
            "told_apart": fit.gaps[a, b]["low"] > 0,
        }
        for a, b in combinations(order, 2)
    ]


def _standing(entrant: Json) -> float:
    return -entrant["rating"]["value"] if entrant["rating"] else float("inf")
