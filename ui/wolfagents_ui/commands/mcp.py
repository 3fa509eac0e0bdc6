"""`mcp`."""

import asyncio
import re
from functools import partial
from typing import Annotated

import typer

from wolfagents.errors import ConfigError
from wolfagents.settings import Config
from wolfagents_ui import flags


def register(app: typer.Typer) -> None:
    app.command()(mcp)


def mcp(
    link: Annotated[
        str | None, typer.Option(metavar="URL", help="Play the seat of this link, on its own page.")
    ] = None,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    timeout: flags.Timeout = None,
    config: flags.ConfigFile = None,
) -> None:
    """Serve MCP on stdio, so that an assistant or another agent can take a seat."""
    from wolfagents.telemetry import flush_exports
    from wolfagents_ui.mcp_server import stdio

    if link:
        if any((model, base_url, timeout, config)):
            raise ConfigError("--link takes no other option: its host has set the game up.")
        return asyncio.run(stdio.relay(re.sub(r"/#/seat/", "/mcp/", link.strip())))
    settings = partial(Config.load, config, model=model, base_url=base_url, timeout=timeout)
    settings().rules()  # a bad setting is refused now, where the user sees it
    try:
        return asyncio.run(stdio.serve(settings))
    finally:
        flush_exports()
