"""`export`."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from wolfagents.engine import printable
from wolfagents.errors import ConfigError
from wolfagents.settings import BUILT_IN
from wolfagents.store import Store, export_text, exportable
from wolfagents_ui.files import write_whole
from wolfagents_ui.terminal import console

Filter = Annotated[str | None, typer.Option(help="With --chat: only the turns that match.")]


def register(app: typer.Typer) -> None:
    app.command()(export)


def export(
    id: Annotated[str, typer.Argument(metavar="ID", help="A game's or a tournament's.")],
    output: Annotated[Path, typer.Option(metavar="FILE.csv|FILE.jsonl|FILE.html")],
    rows: Annotated[
        bool, typer.Option("--rows", help="A game's .jsonl as rows, and not as its whole record.")
    ] = False,
    chat: Annotated[
        bool, typer.Option("--chat", help="Accepted turns as chat messages, for fine-tuning.")
    ] = False,
    won: Annotated[bool, typer.Option("--won", help="With --chat: only seats that won.")] = False,
    winner: Filter = None,
    role: Filter = None,
    agent: Filter = None,
) -> None:
    """Write a row for each decision, a game's whole record, an HTML replay, or fine-tuning data."""
    from wolfagents.lab import tables
    from wolfagents.lab.rows import games_of, rows_of

    kind = output.suffix.lower()
    if kind not in (".csv", ".jsonl", ".html", ".htm"):
        raise ConfigError("--output must end in .csv, .html or .jsonl.")
    if (chat and kind != ".jsonl") or (not chat and any((won, winner, role, agent))):
        raise ConfigError(
            "--won, --winner, --role and --agent go with --chat, which writes .jsonl."
        )
    with Store() as store:
        if not (tournament := games_of(store, id)[0]):
            exportable(store, id)
        if chat:
            write_whole(output, tables.as_json_lines(_chats(store, id, won, winner, role, agent)))
        elif kind == ".csv":
            write_whole(output, tables.as_csv(rows_of(store, id)))
        elif kind == ".jsonl" and (rows or tournament):
            write_whole(output, tables.as_json_lines(rows_of(store, id)))
        elif kind == ".jsonl":
            write_whole(output, export_text(store, id).encode())
        elif tournament:
            raise ConfigError("A tournament has no replay. Export it as .csv or .jsonl.")
        else:
            from wolfagents_ui.dashboard.export import html_replay

            write_whole(output, html_replay(store, id).encode())


def _chats(store: Store, id: str, *filters: Any) -> Iterator[dict[str, Any]]:
    from wolfagents.lab.chats import Wanted, chats

    turns: Counter[str] = Counter()
    for row, chat in chats(store, id, Wanted(*filters)):
        turns[row["agent"] + ", which is no LLM" * (row["model"] in BUILT_IN)] += 1
        yield chat
    if not turns:
        raise ConfigError("No accepted turn matches, so nothing was written.")
    for name, count in turns.items():
        console(stderr=True).print(printable(f"{count:,} turns by {name}"))
