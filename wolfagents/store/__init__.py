"""The record: games, events, decisions and spans in one SQLite file."""

from wolfagents.store.deleting import delete, stored_before
from wolfagents.store.legend import Legend
from wolfagents.store.lines import event_line, export_text, exportable, summary_line
from wolfagents.store.record import Store
from wolfagents.store.rows import DecisionRow, EventRow, GameRow, SeatSetup, Setup, SpanRow, Summary

__all__ = [
    "DecisionRow",
    "EventRow",
    "GameRow",
    "Legend",
    "SeatSetup",
    "Setup",
    "SpanRow",
    "Store",
    "Summary",
    "delete",
    "event_line",
    "export_text",
    "exportable",
    "stored_before",
    "summary_line",
]
