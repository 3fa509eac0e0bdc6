"""`play` and `resume`."""

import asyncio
from typing import Annotated

import typer

from wolfagents.errors import ConfigError
from wolfagents.games.registry import GAMES
from wolfagents.settings import Config
from wolfagents.store import Store
from wolfagents_ui import flags
from wolfagents_ui.commands.stored import show
from wolfagents_ui.terminal import Printer, complain


def register(app: typer.Typer) -> None:
    app.command()(play)
    app.command()(resume)


def play(
    game: Annotated[str | None, typer.Argument(metavar="|".join(GAMES))] = None,
    board: flags.Board = None,
    rules: flags.Rules = None,
    option: flags.GameOptions = None,
    seed: flags.Seed = None,
    lang: flags.Lang = None,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    timeout: flags.Timeout = None,
    human: Annotated[
        str | None, typer.Option(metavar="ROLE|random", help="Take a seat yourself.")
    ] = None,
    faults: Annotated[
        float | None, typer.Option(metavar="RATE", help="Inject faults into this share of calls.")
    ] = None,
    config: flags.ConfigFile = None,
    as_json: flags.AsJson = False,
) -> None:
    """Play a game in the terminal."""
    from wolfagents.match.seating import create

    settings = Config.load(
        config,
        game=game,
        board=board,
        options=flags.game_options(option, rules),
        seed=seed,
        lang=lang,
        model=model,
        base_url=base_url,
        timeout=timeout,
        humans=human,
        faults=faults,
    )
    _check_people(len(settings.humans))
    with Store() as store:
        play_stored(store, create(store, settings), as_json)


def resume(
    game_id: flags.GameId,
    model: Annotated[str | None, typer.Option(help="Default: the game's own models.")] = None,
    base_url: flags.BaseUrl = None,
    timeout: flags.Timeout = None,
    as_json: flags.AsJson = False,
) -> None:
    """Play on from where a game stopped. Only unanswered asks are put again."""
    from wolfagents.match.seating import reseat

    with Store() as store:
        game = store.game(game_id)
        if game.winner is not None:  # nothing is left to play, so its rules needn't be installed
            return show(game.id, as_json)
        _check_people(len(game.setup.people))
        reseat(store, game, model, base_url, timeout)
        return play_stored(store, game.id, as_json)


def _check_people(count: int) -> None:
    if count > 1:
        raise ConfigError("The terminal seats one person. For more, run `wolfagents` for the page.")


def play_stored(store: Store, game_id: str, as_json: bool) -> None:
    from wolfagents.match.runner import Match
    from wolfagents.servers import Servers
    from wolfagents.telemetry import flush_exports
    from wolfagents_ui.terminal_seat import TerminalSeat

    game = store.game(game_id)
    config = game.setup.config
    seat = game.setup.people[0] if game.secret else None
    printer = Printer(game, as_json, restricted=game.secret, seat=seat)

    async def run() -> None:
        async with Servers() as servers:
            match = Match(store, game_id, servers)
            if seat:
                match.players[seat] = TerminalSeat(match.game, config.human_timeout)
            await match.run(printer.event)

    try:
        asyncio.run(run())
    except KeyboardInterrupt:
        complain(f"Stopped. To play on: wolfagents resume {game_id}")
        raise typer.Exit(2) from None
    finally:
        flush_exports()
    if seat and not as_json:
        printer = Printer(game, as_json)
        printer.note("terminal.god_view")
        for row in store.events(game_id):
            printer.event(row)
    printer.summary(store.summary(game_id))
