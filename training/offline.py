"""The offline model's speeches. They are all legal, and every default game shows them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from training.cases import Case
from wolfagents.engine.decisions import Decision
from wolfagents.engine.table import Table
from wolfagents.engine.texts import LANGS
from wolfagents.settings import Config


def speeches(games: int) -> Iterator[Case]:
    """Those of the wolves, in `games` games on each board and in each language."""
    for lang, board, seed in product(LANGS, ("six", "nine", "twelve"), range(games)):
        game = Config.load(lang=lang, board=board).rules()
        table = Table(game, seed)
        while table.asks:
            made = {}
            for ask in table.asks:
                view, rng = table.view(ask.seat), table.chance(ask.seat, "model")
                if ask.forced:
                    made[ask.seat] = Decision(ask.seat, ask.random_move(rng), "forced")
                    continue
                plan = game.offline(view, ask, rng)
                made[ask.seat] = Decision(ask.seat, plan.move, "model", plan.reasoning)
                if plan.move.tool == "speak" and view.role == "werewolf":
                    known = game.secrets(view)
                    known = replace(known, private=(*known.private, plan.reasoning))
                    yield Case(known, plan.move.text, "ordinary")
            table.apply(made)
