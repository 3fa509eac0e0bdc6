"""How well the offline model plays, and how fast: on the rules alone, with no guardrails."""

from itertools import product
from time import process_time
from typing import Any

from wolfagents.engine.decisions import Decision
from wolfagents.engine.game import Game
from wolfagents.engine.table import Table
from wolfagents.models.backend import Situation
from wolfagents.models.offline import BUILT_IN
from wolfagents.settings import Config
from wolfagents_evals.bench.rig import Rig
from wolfagents_evals.bench.row import Row
from wolfagents_evals.intervals import wilson

_PLAYERS = {name: player(name, name, name) for name, player in BUILT_IN.items()}
_BOARDS = {6: "six", 12: "twelve", 18: "werewolf=6,seer=1,witch=1,hunter=1,guard=1,villager=8"}


async def offline(rig: Rig) -> list[Row]:
    return strength(rig.sizes.offline_games) + speed(rig.sizes.timed_offline_games)


def strength(games: int) -> list[Row]:
    """A row is met when offline's interval lies wholly above random's in the same seats."""
    game = Config.load(board="six").rules()
    winners = {
        players: [play_out(game, seed, *players)[0] for seed in range(games)]
        for players in product(_PLAYERS, repeat=2)
    }
    rows = []
    for side, opponent in product(("werewolves", "village"), _PLAYERS):
        details: dict[str, Any] = {"games": games, "side": side, "opponent": opponent}
        for name in _PLAYERS:
            players = (name, opponent) if side == game.hidden_side else (opponent, name)
            wins = winners[players].count(side)
            low, high = wilson(wins, games)
            details[name] = {"value": wins / games, "low": low, "high": high}
        rows.append(
            Row("offline", details["offline"]["low"], "above", details["random"]["high"], details)
        )
    return rows


def speed(games: int) -> list[Row]:
    rows = []
    for seats, board in _BOARDS.items():
        game, began = Config.load(board=board).rules(), process_time()
        decisions = sum(play_out(game, seed, "offline", "offline")[1] for seed in range(games))
        each = 1000 * (process_time() - began) / decisions
        rows.append(Row("thinking", each, details={"seats": seats, "decisions": decisions}))
    return rows


def play_out(game: Game[Any], seed: int, hidden: str, others: str) -> tuple[str, int]:
    """The winner, and the number of decisions."""
    table, decisions = Table(game, seed), 0
    while table.asks:
        made = {}
        for ask in table.asks:
            seat, rng = ask.seat, table.chance(ask.seat, "model")
            if ask.forced:
                made[seat] = Decision(seat, ask.random_move(rng), "forced")
                continue
            player = hidden if game.side(table.roles[seat]) == game.hidden_side else others
            plan = _PLAYERS[player].plan(Situation(game, table.view(seat), ask, rng))
            notes = plan.reasoning, plan.confidence, plan.beliefs
            made[seat] = Decision(seat, plan.move, "model", *notes)
            decisions += 1
        table.apply(made)
    assert table.ending
    return table.ending.winner, decisions
