"""Many games among several models, with sides swapped. `run.py` plays; the rest loads no SDK."""

from wolfagents.tournament.schedule import Schedule, amended, draw_up
from wolfagents.tournament.sheet import as_csv
from wolfagents.tournament.standings import legend_of, report
from wolfagents.tournament.stored import add, reschedule, tournament, tournaments

__all__ = [
    "Schedule",
    "add",
    "amended",
    "as_csv",
    "draw_up",
    "legend_of",
    "report",
    "reschedule",
    "tournament",
    "tournaments",
]
