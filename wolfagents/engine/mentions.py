"""Seats as players write them in a speech: "P3", "player 3", "3号", "三号", or by name."""

import re
from collections.abc import Mapping
from functools import lru_cache

from wolfagents.engine.events import Seat
from wolfagents_tools.fields import read_seat

SEAT_ID = r"(?<![A-Za-z0-9])P\d+(?!\d)"
_MENTION = re.compile(
    r"(?<![A-Za-z0-9])(?:p|player |seat |玩家)\d{1,3}(?![0-9A-Za-z])(?:号)?"
    r"|(?<![\d一二三四五六七八九十])(?:\d{1,2}|十?[一二三四五六七八九]|十) ?号位?(?:玩家)?",
    re.IGNORECASE,
)
_SAID_TWICE = re.compile(r"(P\d+) ?(?:[(（] ?\1 ?[)）]|\1(?!\d))")  # from "Mira (P3)"
# Names that are also everyday words count only with their capital.
_EVERYDAY = re.compile("will|may|mark|hope|bill|chance|faith|frank|rob|sue|pat|drew|don|max|an|so")


def with_seat_ids(text: str, names: Mapping[Seat, str] | None = None) -> str:
    """The text with every mention written as an id, such as P3."""
    return _with_seat_ids(text, tuple((names or {}).items()))


def mentioned(text: str, names: Mapping[Seat, str] | None = None) -> list[Seat]:
    return re.findall(SEAT_ID, with_seat_ids(text, names))


@lru_cache(maxsize=2048)  # every seat reads every speech, at each of its turns
def _with_seat_ids(text: str, names: tuple[tuple[Seat, str], ...]) -> str:
    text = _MENTION.sub(lambda match: str(read_seat(match[0])), text)
    if not names:
        return text

    def seat(match: re.Match[str]) -> str:
        # Chinese has no spaces to keep an id apart from a number or another id.
        runs_on = re.match(r"\d", text[match.end() :]) is not None
        return f"{match.lastgroup}{' ' * runs_on}"

    named = _any_name(names).sub(seat, text)
    return _SAID_TWICE.sub(r"\1", re.sub(r"(?<=\d)(?=P\d)", " ", named))


@lru_cache(maxsize=64)
def _any_name(names: tuple[tuple[Seat, str], ...]) -> re.Pattern[str]:
    """Each name is a group called by its seat. The longest go first, as one may hold another."""

    def pattern(seat: Seat, name: str) -> str:
        case = "" if _EVERYDAY.fullmatch(name.lower()) else "i"
        before = "(?<![A-Za-z0-9])" * name[0].isascii()
        after = "(?![A-Za-z0-9]|['’]t)" * name[-1].isascii()
        return f"{before}(?P<{seat}>(?{case}:{re.escape(name)})){after}"

    longest_first = sorted(names, key=lambda each: -len(each[1]))
    return re.compile("|".join(pattern(*each) for each in longest_first))
