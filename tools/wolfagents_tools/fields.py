"""Argument types. They read what models really send: "player 3" for P3, "80%" for 0.8."""

import re
import unicodedata
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationInfo

# Names the game's list ("seat", "role") that fills an argument's enum in the tool's schema.
VOCABULARY = "x-vocabulary"
PASS = "seat_or_none"  # the seats, and the word "none"

_SEAT = re.compile(r"(?:player|seat|玩家)?[\s_#-]*p?\s*(\d{1,3}|\w{1,3}?)\s*(?:号位?(?:玩家)?)?")
_NUMERALS = {
    word: number
    for number, word in enumerate(
        [*"一二三四五六七八九十", *(f"十{unit}" for unit in "一二三四五六七八")], start=1
    )
}
_NULLS = {"", "none", "null", "nil", "n/a", "false", "nobody", "no one", "abstain"}
_NULLS |= {"无", "弃票", "空"}


def _plain(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return unicodedata.normalize("NFKC", value).strip().lower()


def means_nobody(value: Any) -> bool:
    return value is False or (isinstance(value, str) and _plain(value) in _NULLS)


def _null(value: Any) -> Any:
    return None if means_nobody(value) else value


def read_seat(value: Any) -> Any:
    if type(value) is int:
        return f"P{value}"
    if isinstance(value, str) and (match := _SEAT.fullmatch(_plain(value))):
        number = int(match[1]) if match[1].isdecimal() else _NUMERALS.get(match[1])
        if number is not None:
            return f"P{number}"
    return value


def _seat_or_name(value: Any, info: ValidationInfo) -> Any:
    """The context holds the characters' names by seat. "Mira" will do, as will "Mira (P3)"."""
    if isinstance(value, str):
        written = _plain(value)
        for seat, name in (info.context or {}).items():
            before, found, after = written.partition(_plain(name))
            if found and read_seat((before + after).strip(" ()\"',:-") or seat) == seat:
                return seat
    return read_seat(value)


def _fraction(value: Any) -> Any:
    value = _plain(value)
    if isinstance(value, str) and value.endswith("%"):
        return float(value[:-1]) / 100
    # 80 can only be a percentage; 7 might be out of ten, so it is refused.
    if isinstance(value, int | float) and 10 < value <= 100:
        return value / 100
    return value


Lowercase = BeforeValidator(_plain)
Nullable = BeforeValidator(_null)
NoneAsWord = BeforeValidator(lambda value: "none" if _null(value) is None else value)
_SEATS = Field(json_schema_extra={VOCABULARY: "seat"})
_AnyWayWritten = BeforeValidator(_seat_or_name)

Seat = Annotated[str, _AnyWayWritten, _SEATS]
SeatOrNobody = Annotated[str | None, _AnyWayWritten, Nullable, _SEATS]
# For moves in which few rules allow a pass. Small models leave out whatever isn't required.
SeatOrPass = Annotated[
    str | None, _AnyWayWritten, Nullable, Field(json_schema_extra={VOCABULARY: PASS})
]
RoleOrNothing = Annotated[
    str | None, Lowercase, Nullable, Field(json_schema_extra={VOCABULARY: "role"})
]
Fraction = Annotated[float, Field(ge=0, le=1), BeforeValidator(_fraction)]
Confidence = Fraction
# A move that comes without its reasoning is still whole.
Reasoning = Annotated[str, BeforeValidator(lambda given: given or "")]
FractionPerSeat = Annotated[dict[Seat, Fraction], _SEATS]
PlanLine = Annotated[str, Field(max_length=300)]
Steps = Annotated[
    list[PlanLine],
    Field(max_length=6),
    BeforeValidator(lambda given: given.splitlines() if isinstance(given, str) else given),
]
