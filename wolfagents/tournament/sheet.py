"""The standings as CSV: one row per entrant."""

import csv
import io
import unicodedata
from typing import Any

_RATES = ("win_rate", "hidden_win_rate", "open_win_rate", "vote_accuracy", "valid_first_try")


def as_csv(report: dict[str, Any]) -> str:
    rows = [_row(entrant, report["comparisons"]) for entrant in report["entrants"]]
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _row(entrant: dict[str, Any], comparisons: list[dict[str, Any]]) -> dict[str, Any]:
    row = {}
    for name, value in entrant.items():
        if name in ("rating", *_RATES):
            for suffix, key in (("", "value"), ("_low", "low"), ("_high", "high")):
                row[name + suffix] = value and value[key]
        elif name != "calibration":
            row[name] = value
    close = [(pair["first"], pair["second"]) for pair in comparisons if not pair["told_apart"]]
    row["not_told_apart_from"] = " | ".join(
        b if a == entrant["name"] else a for a, b in close if entrant["name"] in (a, b)
    )
    return {name: inert(value) if isinstance(value, str) else value for name, value in row.items()}


def inert(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
    Where the list separator is a semicolon, one inside the text starts a cell too."""
    return ";".join(
        f"'{part}"
        if unicodedata.normalize("NFKC", part).lstrip(' "')[:1] in tuple("=+-@")
        else part
        for part in text.split(";")
    )
