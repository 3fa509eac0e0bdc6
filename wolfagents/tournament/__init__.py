"""Many games among several models, with sides swapped. `run.py` plays; the rest loads no SDK."""

from wolfagents.tournament.figures import cost
from wolfagents.tournament.prices import price
from wolfagents.tournament.rates import rate
from wolfagents.tournament.schedule import Schedule, amended, draw_up
from wolfagents.tournament.sheet import as_csv, inert
from wolfagents.tournament.standings import legend_of, report
from wolfagents.tournament.stored import (
    Tournament,
    add,
    exists,
    game_ids,
    reschedule,
    tournament,
    tournaments,
)
from wolfagents.tournament.tally import call_counts

__all__ = [
    "Schedule",
    "Tournament",
    "add",
    "amended",
    "as_csv",
    "call_counts",
    "cost",
    "draw_up",
    "exists",
    "game_ids",
    "inert",
    "legend_of",
    "price",
    "rate",
    "report",
    "reschedule",
    "tournament",
    "tournaments",
]
