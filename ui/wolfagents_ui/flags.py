"""Flags that several commands share. `None` leaves a setting to the config file."""

from pathlib import Path
from typing import Annotated

import typer

from wolfagents.errors import ConfigError

GameId = Annotated[str, typer.Argument(metavar="ID", help="As `wolfagents list` shows it.")]
Model = Annotated[
    str | None,
    typer.Option(help="offline (the default), provider/name, or a plain name with --base-url."),
]
BaseUrl = Annotated[str | None, typer.Option(metavar="URL", help="A Chat Completions endpoint.")]
Timeout = Annotated[
    float | None, typer.Option(metavar="S", help="Seconds of silence (default 30).")
]
Lang = Annotated[str | None, typer.Option(metavar="en|zh", help="The game's language.")]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same deal.")]
Board = Annotated[
    str | None, typer.Option(help="six, nine, twelve, or counts: werewolf=2,seer=1,villager=4")
]
Rules = Annotated[
    str | None, typer.Option(metavar="casual|tournament", help="A preset of options.")
]
GameOptions = Annotated[
    list[str] | None,
    typer.Option("--option", "-o", metavar="NAME=VALUE", help="An option of the game; repeatable."),
]
ConfigFile = Annotated[Path | None, typer.Option(metavar="FILE", help="A TOML file of settings.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on stdout.")]


def game_options(pairs: list[str] | None, rules: str | None) -> dict[str, str] | None:
    options = {"rules": rules} if rules else {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not equals:
            raise ConfigError(f"--option takes NAME=VALUE, not {pair[:60]!r}.")
        options[name] = value
    return options or None
