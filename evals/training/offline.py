"""The offline model's speeches. They are all legal, and every default game shows them."""

from collections.abc import Iterator
from itertools import product

from training.cases import Case
from wolfagents.engine.table import Table
from wolfagents.engine.texts import LANGS
from wolfagents.settings import Config
from wolfagents_evals.unguarded import plans


def speeches(games: int) -> Iterator[Case]:
    """Those of the wolves, in `games` games on each board and in each language."""
    for lang, board, seed in product(LANGS, ("six", "nine", "twelve"), range(games)):
        game = Config.load(lang=lang, board=board).rules()
        for view, plan in plans(Table(game, seed)):
            if plan.move.tool == "speak" and view.role == "werewolf":
                secrets = game.secrets(view).thinking(plan.reasoning)
                yield Case(secrets, secrets.unnamed(plan.move.text), "ordinary")
