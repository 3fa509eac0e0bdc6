"""How well the offline model plays, and how fast: on the rules alone, with no guardrails."""

from itertools import product
from time import process_time
from typing import Any

from wolfagents.engine import Game, Table
from wolfagents.intervals import wilson
from wolfagents.settings import BUILT_IN, Config
from wolfagents_evals.bench.rig import Rig
from wolfagents_evals.bench.row import Row
from wolfagents_evals.unguarded import plans

_BOARDS = {6: "six", 12: "twelve", 18: "werewolf=6,seer=1,witch=1,hunter=1,guard=1,villager=8"}


async def offline(rig: Rig) -> list[Row]:
    return strength(rig.sizes.offline_games) + speed(rig.sizes.timed_offline_games)


def strength(games: int) -> list[Row]:
    """A row is met when offline's interval lies wholly above random's in the same seats."""
    game = Config.load(board="six").rules()
    winners = {
        players: [play_out(game, seed, *players)[0] for seed in range(games)]
        for players in product(BUILT_IN, repeat=2)
    }
    rows = []
    for side, opponent in product(("werewolves", "village"), BUILT_IN):
        details: dict[str, Any] = {"games": games, "side": side, "opponent": opponent}
        for name in BUILT_IN:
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
    table = Table(game, seed)
    decisions = sum(1 for _ in plans(table, hidden, others))
    assert table.ending
    return table.ending.winner, decisions
