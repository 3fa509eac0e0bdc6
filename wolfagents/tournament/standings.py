"""A tournament's standings, as plain JSON values. docs/tournaments.md explains every key."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from wolfagents.errors import RecordError
from wolfagents.settings import BUILT_IN, judge_route
from wolfagents.store import Legend
from wolfagents.store.record import Store
from wolfagents.tournament import figures, stored, tally
from wolfagents.tournament.budget import Budget
from wolfagents.tournament.prices import price
from wolfagents.tournament.ranking import Played, Ranking
from wolfagents.tournament.rates import rate
from wolfagents.tournament.tally import SIDES, Side

Json = dict[str, Any]


def report(store: Store, tournament_id: str) -> Json:
    """Of the games finished so far. Entrants come best first."""
    row = stored.tournament(store, tournament_id)
    schedule, names = row.schedule, row.schedule.names
    slots = [_up_to_date(store, slot) for slot in stored.slots(store, row.id)]
    ranking = Ranking(schedule, slots)
    games, deals, rated = ranking.games, ranking.deals, ranking.rated
    entrants = [_entrant(row, number, ranking) for number in range(len(names))]
    held = entrants.pop() if schedule.held else None
    config, judge = schedule.config, judge_route(schedule.config)
    legend, options = _as_stored(store, row)
    judging = figures.total(game.result.tallies.get("judge", {}) for game in games)
    spent = Budget(store, row, slots)
    return {
        "tournament_id": row.id,
        "games": len(games),
        "planned": schedule.games,
        "unfinished": len(slots) - len(games),
        "games_for_all_pairs": schedule.games_for_all_pairs,
        "token_budget": schedule.token_budget,
        "tokens_spent": spent.tokens,
        "cost_budget": schedule.cost_budget,
        "cost": spent.cost if spent.tokens and not spent.unpriced else None,
        "game": config.game,
        "options": options,
        "lang": schedule.config.lang,
        "seed": schedule.config.seed,
        "hidden_side": legend.hidden_side,
        "hidden_win_rate": rate((sum(g.result.won == "hidden" for g in d), len(d)) for d in rated),
        "unrated": len(games) - sum(map(len, rated)),
        "draws": sum(game.winner is None for game in games),
        "unpaired": sum(len(deal) == 1 for deal in deals) if len(entrants) > 1 else 0,
        "entrants": sorted(entrants, key=_standing),
        "held": held and schedule.held and {"side": schedule.held.side, **held},
        "comparisons": ranking.comparisons(),
        "settled": ranking.settled,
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
    if played := stored.game_ids(store, row.id):
        setup = store.game(played[0]).setup
        return setup.legend, setup.config.options | row.schedule.config.options
    rules = row.schedule.config.rules()
    return Legend.of(rules, ()), rules.options.model_dump(mode="json")


def _up_to_date(store: Store, slot: stored.Slot) -> stored.Slot:
    """A result from format 1 lacks a count, so it is taken from the game again."""
    if slot.result and any("answered" in counts for counts in slot.result.tallies.values()):
        with suppress(RecordError):  # the game was deleted
            return replace(slot, result=tally.result(store, slot.game_id))
    return slot


def _entrant(row: stored.Tournament, number: int, ranking: Ranking) -> Json:
    schedule, deals = row.schedule, ranking.deals
    rated_deals = {deal[0].fixture.deal for deal in ranking.rated}
    # For each deal, the games that this entrant played in it, and from which side.
    own = [
        [(g, side) for g in deal for side in SIDES if g.entrant(side) == number] for deal in deals
    ]

    def wins(played: Iterable[list[tuple[Played, Side]]], *sides: Side) -> Any:
        counted = (deal for deal in played if deal and deal[0][0].fixture.deal in rated_deals)
        won = ([g.result.won == side for g, side in deal if side in sides] for deal in counted)
        return rate((sum(deal), len(deal)) for deal in won)

    tallies = [figures.total(g.result.tallies.get(s, {}) for g, s in deal) for deal in own if deal]
    route, games = schedule.routes[number], len({game.id for deal in own for game, _ in deal})
    whole = [mine for mine, deal in zip(own, deals, strict=True) if len(deal) == 2]
    return {
        "name": schedule.names[number],
        "model": schedule.players[number],
        "label": route.label,
        "built_in": route.model in BUILT_IN,
        "games": games,
        "rating": ranking.rating(number),
        "win_rate": wins(whole, *SIDES),
        "hidden_win_rate": wins(own, "hidden"),
        "open_win_rate": wins(own, "open"),
        **figures.play(tallies),
        **figures.usage(figures.total(tallies), price(schedule.config, route, row.created)),
    }


def _standing(entrant: Json) -> float:
    return -entrant["rating"]["value"] if entrant["rating"] else float("inf")
