"""A tournament in the terminal: its progress on stderr, then its standings."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich import box
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Column, Table

from wolfagents.engine.texts import Lang, Texts, load_texts
from wolfagents.games.registry import GAMES
from wolfagents_evals.tournament.plan import Plan
from wolfagents_ui import TEXTS
from wolfagents_ui.terminal import console, model_label

_ACROSS = 3  # entrants side by side, which fits 80 columns


def _texts(game: str, lang: Lang) -> Texts:
    return load_texts(lang, *GAMES[game].text_files(), TEXTS, Path(__file__))


@contextmanager
def progress(tournament_id: str, plan: Plan, played: int) -> Iterator[Callable[[], None]]:
    """Say how to resume, and show a bar. Yields what to call after each game."""
    texts, stderr = _texts(plan.config.game, plan.config.lang), console(stderr=True)
    stderr.print(texts("standings.begun", id=tournament_id), style="dim", soft_wrap=True)
    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=stderr, refresh_per_second=2, redirect_stdout=False) as bar:
        task = bar.add_task("", total=plan.games, completed=played)
        yield lambda: bar.advance(task)


def print_standings(report: dict[str, Any]) -> None:
    texts, out, entrants = _texts(report["game"], report["lang"]), console(), report["entrants"]
    out.print(texts("standings.heading", **report), style="bold", soft_wrap=True)
    for start in range(0, len(entrants), _ACROSS):
        out.print(_table(texts, report, entrants[start : start + _ACROSS]))
    notes = [texts("standings.comparison", **pair) for pair in report["comparisons"]]
    notes += [texts("standings.sweep", **entrant) for entrant in entrants if entrant["rating"]]
    notes.append(texts("standings.notes", **report))
    for note in filter(None, notes):
        out.print(note, soft_wrap=True)


def _table(texts: Texts, report: dict[str, Any], entrants: list[dict[str, Any]]) -> Table:
    titles = [model_label(texts, e["model"]) + e["name"].removeprefix(e["model"]) for e in entrants]
    table = Table("", *(Column(title, overflow="fold") for title in titles), box=box.SIMPLE_HEAD)
    for key in texts.entries:
        if key.startswith("standings.rows."):
            cell = key.replace(".rows.", ".cells.")
            cells = (texts(cell, **entrant) or "-" for entrant in entrants)
            table.add_row(texts(key, side=report["hidden_side"]), *cells)
    return table
