"""Rows as the lines of a file, one at a time, so that memory stays flat."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

from wolfagents.engine import quote
from wolfagents.lab.rows import Row
from wolfagents.tournament import inert


def as_json_lines(rows: Iterable[Row]) -> Iterator[bytes]:
    return (f"{quote(row)}\n".encode() for row in rows)


def as_csv(rows: Iterable[Row]) -> Iterator[bytes]:
    for number, row in enumerate(rows):
        if not number:  # without the byte order mark, Excel misreads Chinese
            yield _line(row).encode("utf-8-sig")
        yield _line(map(_cell, row.values())).encode()


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list):  # as an escape, a semicolon can't start a cell
        return quote(value).replace(";", "\\u003b")
    return inert(value) if isinstance(value, str) else value


def _line(cells: Iterable[Any]) -> str:
    csv.writer(line := io.StringIO()).writerow(cells)
    return line.getvalue()
