"""`list`, `show` and `delete`."""

import time
from datetime import datetime
from typing import Annotated

import typer
from rich.table import Column, Table

from wolfagents.engine import load_texts
from wolfagents.errors import ConfigError
from wolfagents.store import Search, Store, delete, exportable, search, stored_before
from wolfagents_ui import TEXTS, flags
from wolfagents_ui.terminal import Printer, console, model_label, print_json


def register(app: typer.Typer) -> None:
    app.command("list")(list_games)
    app.command()(show)
    app.command("delete")(delete_stored)


def list_games(
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many to show.")] = 50,
    model: Annotated[str | None, typer.Option(help="Played by this model or agent.")] = None,
    winner: Annotated[str | None, typer.Option(help="Won by this side.")] = None,
    guardrail: Annotated[
        str | None, typer.Option(help="In which this one stepped in, such as leak.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="In which this was said or thought.")] = None,
    as_json: flags.AsJson = False,
) -> None:
    """List stored games, the newest first."""
    wanted = Search(model, winner, guardrail, text)
    with Store() as store:
        games = [(game, store.status(game)) for game in search(store, wanted, limit)]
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
        none = "No games yet. Try: wolfagents play" if wanted == Search() else "No game matches."
        console().print(table if games else none)


def show(
    game_id: flags.GameId,
    as_json: flags.AsJson = False,
    decisions: Annotated[
        bool, typer.Option("--decisions", help="List its decisions, each with its step and seat.")
    ] = False,
) -> None:
    """Print a stored game. While people are playing it, only what the whole table knows."""
    with Store() as store:
        game = store.game(game_id)
        if decisions:
            from wolfagents_ui.lab_view import print_decisions

            print_decisions(store, exportable(store, game.id), as_json)
            return
        printer = Printer(game, as_json, restricted=game.secret)
        for row in store.events(game.id):
            printer.event(row)
        if not game.secret:  # its counts would tell how many acted at night
            printer.summary(store.summary(game.id))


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
