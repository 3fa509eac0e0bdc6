"""The `wolfagents` command. Exit status: 0 fine, 1 a threshold was missed, 2 could not run."""

import sys
from importlib import import_module
from importlib.metadata import version
from pkgutil import iter_modules
from typing import Annotated

import typer

from wolfagents.errors import WolfagentsError
from wolfagents.settings import Config
from wolfagents_ui import commands, flags
from wolfagents_ui.terminal import complain

_LOOPBACK = "127.0.0.1"

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for _module in iter_modules(commands.__path__):
    import_module(f"{commands.__name__}.{_module.name}").register(app)


@app.callback(invoke_without_command=True)
def dashboard(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: the first free one from 7860.")
    ] = None,
    host: Annotated[str, typer.Option(help="Any other host asks for a token.")] = _LOOPBACK,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    timeout: flags.Timeout = None,
    lang: flags.Lang = None,
    config: flags.ConfigFile = None,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """LLM agents play Werewolf by calling tools. With no command, opens the dashboard."""
    if show_version:
        print(version("wolfagents"))
    elif context.invoked_subcommand is None:
        settings = Config.load(config, model=model, base_url=base_url, timeout=timeout, lang=lang)
        from wolfagents_ui.dashboard.server import serve

        serve(settings, host, port, browser)
    elif any((model, base_url, timeout, lang, config)):
        context.fail(f"Put the options after '{context.invoked_subcommand}'.")
    elif port or host != _LOOPBACK or not browser:
        context.fail("--port, --host and --no-browser are for the dashboard, with no command.")


def main() -> None:
    # A pipe on Windows isn't UTF-8 by default, and games are played in Chinese.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="wolfagents")
    except WolfagentsError as error:
        stored = error.game_id
        complain(f"{error} Then: wolfagents resume {stored}" if stored else str(error))
        sys.exit(2)
