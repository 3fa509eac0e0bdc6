"""Many games among several models, with sides swapped. `run.py` plays; the rest loads no SDK."""

from wolfagents.tournament.figures import cost
from wolfagents.tournament.prices import price
from wolfagents.tournament.schedule import Schedule, amended, draw_up
from wolfagents.tournament.sheet import as_csv, inert
from wolfagents.tournament.standings import legend_of, report
from wolfagents.tournament.stored import add, reschedule, slots, tournament, tournaments
from wolfagents.tournament.tally import call_counts

__all__ = [
    "Schedule",
    "add",
    "amended",
    "as_csv",
    "call_counts",
    "cost",
    "draw_up",
    "inert",
    "legend_of",
    "price",
    "report",
    "reschedule",
    "slots",
    "tournament",
    "tournaments",
]
