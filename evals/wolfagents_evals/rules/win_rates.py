"""Boards of wolves and villagers, where exile by lot gives a win rate that is known exactly."""

from fractions import Fraction
from random import Random

from wolfagents.engine import Ask, Decision, Move, Table
from wolfagents.games.werewolf.village import VILLAGE
from wolfagents.settings import Config

# The village's chance under casual rules, by players and wolves.
EXACT = {
    (5, 1): Fraction(1, 4),
    (6, 2): Fraction(2, 15),
    (8, 2): Fraction(8, 35),
    (9, 3): Fraction(1, 32),
}


def village_wins(players: int, wolves: int, seeds: range) -> int:
    game = Config.load(board={"werewolf": wolves, "villager": players - wolves}).rules()
    rng, wins = Random(f"{players}/{wolves}/{seeds.start}"), 0
    for seed in seeds:
        table = Table(game, seed)
        while table.asks:
            lot = rng.choice(table.asks).seat  # in a vote, every living player is asked
            table.apply({ask.seat: Decision(ask.seat, _move(ask, lot, rng)) for ask in table.asks})
        wins += table.ending is not None and table.ending.winner == VILLAGE
    return wins


def _move(ask: Ask, lot: str, rng: Random) -> Move:
    if ask.prompt == "vote":
        return Move("vote", {"target": None if ask.seat == lot else lot})
    return ask.random_move(rng)
