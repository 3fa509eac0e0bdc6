"""The rules alone, with random players: ours against TextArena's SecretMafia.

On both sides a decision is: fetch what the seat has seen, draw a legal move, apply it.
"""

from collections.abc import Callable
from importlib.metadata import version
from importlib.util import find_spec
from random import Random
from statistics import median
from time import process_time

from wolfagents.engine.asks import numbered_seats
from wolfagents.engine.decisions import Decision
from wolfagents.engine.table import Table
from wolfagents.settings import Config
from wolfagents_evals.bench.replies import speech
from wolfagents_evals.bench.rig import Rig
from wolfagents_evals.bench.row import Row

_SEATS = 6
_SPEECH = speech(numbered_seats(_SEATS), Random(0))


async def rules(rig: Rig) -> list[Row]:
    sides = [werewolf, secret_mafia] if find_spec("textarena") else [werewolf]
    for play in sides:
        play(1)  # to warm up
    rounds = [
        [_rate(play, rig.sizes.rules_games) for play in sides] for _ in range(rig.sizes.rounds)
    ]
    ours, *peer = (median(rates) for rates in zip(*rounds, strict=True))
    details = {"textarena": version("textarena") if peer else None}
    return [Row("rules", ours, "at least", peer[0] if peer else None, details)]


def _rate(play: Callable[[int], int], games: int) -> float:
    began = process_time()
    return play(games) / (process_time() - began)


def werewolf(games: int) -> int:
    """Play, and count the decisions. A forced move is made but isn't one."""
    game, rng, decisions = Config.load(board="six").rules(), Random(0), 0
    for seed in range(games):
        table = Table(game, seed)
        while table.asks:
            made = {}
            for ask in table.asks:
                move = ask.random_move(rng)
                if not ask.forced:
                    table.view(ask.seat)
                    decisions += 1
                if "text" in move.args:
                    move.args["text"] = _SPEECH
                made[ask.seat] = Decision(ask.seat, move, "fallback")
            table.apply(made)
    return decisions


def secret_mafia(games: int) -> int:
    import textarena

    rng, decisions = Random(0), 0
    for seed in range(games):
        env = bare = textarena.make("SecretMafia-v0")
        while hasattr(bare, "env"):  # read the state past the wrappers, which would slow it
            bare = bare.env
        env.reset(num_players=_SEATS, seed=seed)
        done = False
        while not done:
            player, _ = env.get_observation()
            action = _SPEECH
            if bare.phase.name != "DAY_DISCUSSION":
                targets = [
                    seat for seat in bare.state.game_state["alive_players"] if seat != player
                ]
                if bare.phase.name == "NIGHT_MAFIA":
                    targets = [seat for seat in targets if bare.player_roles[seat] != "Mafia"]
                action = f"[{rng.choice(targets)}]"
            done, _ = env.step(action)
            assert not bare.state.error_count, "an invalid move was sent"
            decisions += 1
        env.close()
    return decisions
