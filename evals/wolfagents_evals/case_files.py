"""Reads a file of cases: one JSON object a line, as an editor on any system saves it."""

import difflib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    model_validator,
)

from wolfagents.errors import ConfigError
from wolfagents_tools.fields import read_seat

_MAX_FILE = 50_000_000  # characters


def _seat(seat: str) -> str:
    if not re.fullmatch(r"P[1-9]\d*", seat):
        raise ValueError(f"{seat[:40]!r} is no seat; write one such as P3")
    return seat


def _blank_is_none(value: Any) -> Any:
    return None if isinstance(value, str) and not value.strip() else value


Seat = Annotated[str, BeforeValidator(read_seat), AfterValidator(_seat)]
SeatOrNone = Annotated[Seat | None, BeforeValidator(_blank_is_none)]


class Row(BaseModel):
    """Keys may be in any letter case, and null counts as left out. Keys of the user's own are
    ignored, unless one looks like a misspelling, which would silently change the case."""

    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        tidy = {key.strip().lower().replace("-", "_"): value for key, value in given.items()}
        absent = [name for name in cls.model_fields if name not in tidy]
        for key in tidy:
            if key not in cls.model_fields and (
                meant := difflib.get_close_matches(key[:60], absent, n=1, cutoff=0.8)
            ):
                raise ValueError(f"unknown key {key!r}; did you mean {meant[0]}?")
        return {key: value for key, value in tidy.items() if value is not None}


class Case(Row):
    id: str = ""  # by default, its line


CaseT = TypeVar("CaseT", bound=Case)


def read_cases(path: Path, kind: type[CaseT]) -> list[CaseT]:
    cases = []
    # Not `splitlines`, which would also cut at the separators that JSON strings may hold.
    for number, line in enumerate(_read(path).split("\n"), start=1):
        if line.strip():
            try:
                case = kind.model_validate(_object(line))
            except ValueError as error:
                raise ConfigError(f"{path}, line {number}: {_said(error)}") from None
            cases.append(case if case.id else case.model_copy(update={"id": f"line {number}"}))
    if not cases:
        raise ConfigError(f"{path} holds no cases. Write one JSON object on each line.")
    return cases


def _read(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(_MAX_FILE + 1)
    except OSError as error:
        raise ConfigError(f"Can't read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{path} isn't UTF-8 text. Save it as UTF-8.") from None
    if len(text) > _MAX_FILE:
        raise ConfigError(f"{path} is over {_MAX_FILE:,} characters. Split it.")
    return text


def _object(line: str) -> dict[str, Any]:
    try:
        value = json.loads(line, object_pairs_hook=_no_key_twice)
        json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        cause = f"{error.msg}, column {error.colno}"
        raise ValueError(f"not JSON ({cause}); write one whole object on each line") from None
    except UnicodeEncodeError:
        raise ValueError("holds half of a \\u escape pair") from None
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if not isinstance(value, dict):
        raise ValueError("not a JSON object; write one object on each line")
    return value


def _no_key_twice(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen = set()
    for key, _ in pairs:
        if (plain := key.strip().lower()) in seen:
            raise ValueError(f"the key {key[:40]!r} is there twice")
        seen.add(plain)
    return dict(pairs)


def _said(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    # People count the rounds of a game from 1.
    where = ".".join(str(p + 1) if isinstance(p, int) else p[:40] for p in first["loc"])
    message = first["msg"].removeprefix("Value error, ")
    return f"{where}: {message}" if where else message
