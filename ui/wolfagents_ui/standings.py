"""A tournament in the terminal: its progress on stderr, then its standings."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich import box
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Column, Table

from wolfagents.engine import Lang, Texts
from wolfagents.store import Legend
from wolfagents.tournament import Schedule
from wolfagents_ui import TEXTS
from wolfagents_ui.terminal import console, model_label

_OWN_NOTES = ("unanswered", "sweep")
_LABELS, _CELL = 23, 19  # columns of the terminal
_MOST_PAIRS = 3  # above this, each entrant gets one verdict in place of each pair


def standings_texts(lang: Lang, legend: Legend | None = None) -> Texts:
    """With the game's title and names as they were stored."""
    texts = Texts(lang, (TEXTS, Path(__file__)))
    texts.entries |= {"title": ""} | (legend.translated(lang).texts if legend else {})
    return texts


@contextmanager
def progress(tournament_id: str, schedule: Schedule, played: int) -> Iterator[Callable[[], None]]:
    """Say how to resume, and show a bar. Yields what to call after each game."""
    texts, stderr = (
        standings_texts(schedule.config.lang),
        console(stderr=True),
    )
    stderr.print(texts("standings.begun", id=tournament_id), style="dim", soft_wrap=True)
    if schedule.games < schedule.games_for_all_pairs:
        too_few = texts("standings.too_few", games_for_all_pairs=schedule.games_for_all_pairs)
        stderr.print(too_few, soft_wrap=True)
    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=stderr, refresh_per_second=2, redirect_stdout=False) as bar:
        task = bar.add_task("", total=schedule.games, completed=played)
        yield lambda: bar.advance(task)


def rows(texts: Texts, report: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Each figure's label, and its cell for each entrant."""
    names = [key.rpartition(".")[2] for key in texts.entries if key.startswith("standings.rows.")]
    return {
        name: {
            "label": texts(f"standings.rows.{name}", side=report["hidden_side"]),
            "cells": [texts(f"standings.cells.{name}", **one) or "-" for one in report["entrants"]],
        }
        for name in names
    }


def verdicts(texts: Texts, report: dict[str, Any]) -> list[str]:
    pairs = report["comparisons"]
    if len(pairs) <= _MOST_PAIRS:
        return [texts("standings.comparison", **pair) for pair in pairs]
    beats = defaultdict(list)
    for pair in pairs:
        if pair["told_apart"]:
            beats[pair["first"]].append(pair["second"])
    lines = [texts("standings.stronger", name=name, than=than) for name, than in beats.items()]
    if not all(pair["told_apart"] for pair in pairs):
        lines.append(texts("standings.the_rest", any_apart=bool(beats)))
    return lines


def notes(texts: Texts, report: dict[str, Any]) -> list[str]:
    own = [texts(f"standings.{key}", **e) for key in _OWN_NOTES for e in report["entrants"]]
    return [*filter(None, own), *texts("standings.notes", **report).splitlines()]


def print_standings(report: dict[str, Any], legend: Legend) -> None:
    texts, out = standings_texts(report["lang"], legend), console()
    out.print(texts("standings.heading", **report), style="bold", soft_wrap=True)
    across = max(1, (out.width - _LABELS) // _CELL)
    for start in range(0, len(report["entrants"]), across):
        out.print(_table(texts, report | {"entrants": report["entrants"][start : start + across]}))
    for line in (*verdicts(texts, report), *notes(texts, report)):
        out.print(line, soft_wrap=True)


def _table(texts: Texts, report: dict[str, Any]) -> Table:
    entrants = report["entrants"]
    titles = [model_label(texts, e["label"]) + e["name"].removeprefix(e["model"]) for e in entrants]
    table = Table("", *(Column(title, overflow="fold") for title in titles), box=box.SIMPLE_HEAD)
    for row in rows(texts, report).values():
        table.add_row(row["label"], *row["cells"])
    return table
