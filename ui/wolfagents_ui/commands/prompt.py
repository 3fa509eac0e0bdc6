"""`prompt`."""

from dataclasses import asdict
from typing import Annotated

import typer

from wolfagents.engine import printable
from wolfagents.settings import Config
from wolfagents_ui import flags
from wolfagents_ui.terminal import print_json


def register(app: typer.Typer) -> None:
    app.command()(prompt)


def prompt(
    role: Annotated[str, typer.Argument(metavar="ROLE")],
    strategy: Annotated[
        bool, typer.Option("--strategy", help="Only the part that `strategy` replaces.")
    ] = False,
    game: Annotated[str | None, typer.Option(help="Default: werewolf.")] = None,
    board: flags.Board = None,
    rules: flags.Rules = None,
    option: flags.GameOptions = None,
    lang: flags.Lang = None,
    model: Annotated[str | None, typer.Option(help="A named agent, to see its prompt.")] = None,
    config: flags.ConfigFile = None,
    as_json: flags.AsJson = False,
) -> None:
    """Print what a seat with this role is sent on its first turn."""
    from wolfagents.lab.prompts import sample_prompt

    options = flags.game_options(option, rules)
    settings = Config.load(config, game=game, board=board, options=options, lang=lang, model=model)
    sample = sample_prompt(settings, role.strip().lower())
    if as_json:
        return print_json(asdict(sample))
    tools = [
        f"{tool['name']}({', '.join(tool['parameters']['properties'])}): {tool['description']}"
        for tool in sample.tools
    ]
    whole = ["# Instructions", sample.instructions, "\n# Tools", *tools]
    whole += ["\n# First message", sample.first_message]
    lines = (sample.strategy if strategy else "\n".join(whole)).split("\n")
    return print(*map(printable, lines), sep="\n")
