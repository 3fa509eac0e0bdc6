"""The record: games, events, decisions and spans in one SQLite file."""

from wolfagents.store.deleting import delete, stored_before
from wolfagents.store.legend import Legend
from wolfagents.store.lines import event_line, export_text, exportable, summary_line
from wolfagents.store.record import Store
from wolfagents.store.rows import DecisionRow, EventRow, GameRow, SeatSetup, Setup, SpanRow, Summary
from wolfagents.store.searching import Search, search

__all__ = [
    "DecisionRow",
    "EventRow",
    "GameRow",
    "Legend",
    "Search",
    "SeatSetup",
    "Setup",
    "SpanRow",
    "Store",
    "Summary",
    "delete",
    "event_line",
    "export_text",
    "exportable",
    "search",
    "stored_before",
    "summary_line",
]
