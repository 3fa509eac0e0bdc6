"""The benchmark's table in the terminal."""

from collections.abc import Iterable
from pathlib import Path

from rich import box
from rich.table import Column, Table
from rich.text import Text

from wolfagents.engine import Lang, load_texts
from wolfagents_evals.bench.row import Row
from wolfagents_ui.terminal import console

_STYLES = {"met": "green", "missed": "bold red", "not measured": "yellow"}
_FORMATS = {"fresh": ",.0f", "memory": ",.0f", "prefix": ".1%", "offline": ".1%"}


def with_progress(rows: Iterable[Row], lang: Lang) -> list[Row]:
    """Collect the rows, showing on stderr that the benchmark is at work."""
    # One redraw a second, since the spinner's own CPU time is measured with the rest.
    said = load_texts(lang, Path(__file__))("bench.measuring")
    with console(stderr=True).status(said, refresh_per_second=1):
        return list(rows)


def print_rows(rows: list[Row], lang: Lang) -> None:
    texts = load_texts(lang, Path(__file__))
    name, *rest = texts.entries["bench.columns"]
    table = Table(name, *(Column(title, no_wrap=True) for title in rest), box=box.HORIZONTALS)
    for row in rows:
        shape = _FORMATS.get(row.name, ".4g")
        value, target = ("-" if n is None else format(n, shape) for n in (row.value, row.target))
        said = texts(f"bench.measures.{row.name}", value=row.value, **row.details)
        table.add_row(
            f"{row.name}: {said}",
            value,
            target if row.target is None else texts(f"bench.bounds.{row.bound}", target=target),
            Text(texts(f"bench.verdicts.{row.verdict}"), _STYLES.get(row.verdict, "")),
            end_section=True,
        )
    console().print(table)
