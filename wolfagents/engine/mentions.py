"""Seats as players write them in a speech: "P3", "player 3", "3号", "三号"."""

import re

from wolfagents.engine.events import Seat
from wolfagents_tools.fields import read_seat

SEAT_ID = r"(?<![A-Za-z0-9])P\d+(?!\d)"
_MENTION = re.compile(
    r"(?<![A-Za-z0-9])(?:p|player |seat |玩家)\d{1,3}(?![0-9A-Za-z])(?:号)?"
    r"|(?<![\d一二三四五六七八九十])(?:\d{1,2}|十?[一二三四五六七八九]|十) ?号位?(?:玩家)?",
    re.IGNORECASE,
)


def with_seat_ids(text: str) -> str:
    """The text with every mention written as an id, such as P3."""
    return _MENTION.sub(lambda match: str(read_seat(match[0])), text)


def mentioned(text: str) -> list[Seat]:
    return re.findall(SEAT_ID, with_seat_ids(text))
