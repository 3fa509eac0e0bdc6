"""`list`, `show`, `export` and `delete`."""

import time
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Column, Table

from wolfagents.engine import load_texts
from wolfagents.errors import ConfigError
from wolfagents.store import Store, delete, export_text, stored_before
from wolfagents_ui import TEXTS, flags
from wolfagents_ui.files import write_whole
from wolfagents_ui.terminal import Printer, console, model_label, print_json


def register(app: typer.Typer) -> None:
    app.command("list")(list_games)
    app.command()(show)
    app.command()(export)
    app.command("delete")(delete_stored)


def list_games(
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many to show.")] = 50,
    as_json: flags.AsJson = False,
) -> None:
    """List stored games, the newest first."""
    with Store() as store:
        games = [(game, store.status(game)) for game in store.games(limit)]
    table = Table(
        Column("ID", no_wrap=True, min_width=10), "Started", "Game", "Models", "Result", box=None
    )
    for game, status in games:
        name, models = game.setup.config.game, game.models
        started = datetime.fromtimestamp(game.created).astimezone()
        if as_json:
            when = started.isoformat(timespec="seconds")
            line = {"game_id": game.id, "started": when, "game": name, "models": models}
            print_json(line | {"status": status, "winner": game.winner})
        labels = ", ".join(model_label(load_texts("en", TEXTS), model) for model in models)
        table.add_row(game.id, f"{started:%Y-%m-%d %H:%M}", name, labels, game.winner or status)
    if not as_json:
        console().print(table if games else "No games yet. Try: wolfagents play")


def show(game_id: flags.GameId, as_json: flags.AsJson = False) -> None:
    """Print a stored game. While people are playing it, only what the whole table knows."""
    with Store() as store:
        game = store.game(game_id)
        printer = Printer(game, as_json, restricted=game.secret)
        for row in store.events(game.id):
            printer.event(row)
        if not game.secret:  # its counts would tell how many acted at night
            printer.summary(store.summary(game.id))


def export(
    game_id: flags.GameId,
    output: Annotated[
        Path, typer.Option(metavar="FILE.html|FILE.jsonl", help="The file to write.")
    ],
) -> None:
    """Write a game as one self-contained HTML replay, or as JSON Lines with its spans."""
    with Store() as store:
        if output.suffix.lower() == ".jsonl":
            text = export_text(store, game_id)
        elif output.suffix.lower() in (".html", ".htm"):
            from wolfagents_ui.dashboard.export import html_replay

            text = html_replay(store, game_id)
        else:
            raise ConfigError("--output must end in .html or .jsonl.")
    write_whole(output, text.encode())


def delete_stored(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="ID...", help="Games or tournaments.")
    ] = None,
    older_than: Annotated[
        float | None, typer.Option(min=0, metavar="DAYS", help="All that are older than this.")
    ] = None,
) -> None:
    """Delete games, or tournaments with their games, for good. Forks stay whole."""
    if bool(ids) == (older_than is not None):
        raise ConfigError("Give ids, or --older-than DAYS, but not both.")
    with Store() as store:
        chosen = ids or stored_before(store, time.time() - 86_400 * (older_than or 0))
        games, tournaments = delete(store, chosen)
    console().print(f"Deleted {games} game(s) and {tournaments} tournament(s).")
