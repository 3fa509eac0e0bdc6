"""`list`, `show` and `export`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Column, Table

from wolfagents.engine.texts import load_texts
from wolfagents.errors import ConfigError
from wolfagents.store.lines import export_text
from wolfagents.store.record import Store
from wolfagents_ui import TEXTS, flags
from wolfagents_ui.terminal import Printer, console, model_label, print_json


def register(app: typer.Typer) -> None:
    app.command("list")(list_games)
    app.command()(show)
    app.command()(export)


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
        name, models = game.setup.config.game, game.setup.models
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
    try:
        output.write_text(text, encoding="utf-8", newline="\n")
    except OSError as error:
        raise ConfigError(f"Can't write {output}: {error.strerror}.") from None
