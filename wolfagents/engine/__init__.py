"""What every game is made of. No I/O beyond reading its own texts."""

from wolfagents.engine.asks import Ask, Move, Option, numbered_seats, seat_order
from wolfagents.engine.decisions import (
    LOW_CONFIDENCE,
    MODES,
    REJECTIONS,
    Agenda,
    Decision,
    Intervention,
    Source,
)
from wolfagents.engine.events import Card, Event, Seat, View, cards
from wolfagents.engine.game import Game, Plan
from wolfagents.engine.mentions import with_seat_ids
from wolfagents.engine.secrets import Secrets
from wolfagents.engine.table import Table
from wolfagents.engine.texts import LANGS, Lang, Texts, load_texts, printable, quote

__all__ = [
    "LANGS",
    "LOW_CONFIDENCE",
    "MODES",
    "REJECTIONS",
    "Agenda",
    "Ask",
    "Card",
    "Decision",
    "Event",
    "Game",
    "Intervention",
    "Lang",
    "Move",
    "Option",
    "Plan",
    "Seat",
    "Secrets",
    "Source",
    "Table",
    "Texts",
    "View",
    "cards",
    "load_texts",
    "numbered_seats",
    "printable",
    "quote",
    "seat_order",
    "with_seat_ids",
]
