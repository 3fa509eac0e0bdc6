"""`doctor`."""

import asyncio

import typer

from wolfagents.settings import Config
from wolfagents_ui import flags


def register(app: typer.Typer) -> None:
    app.command()(doctor)


def doctor(
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    timeout: flags.Timeout = None,
    lang: flags.Lang = None,
    config: flags.ConfigFile = None,
) -> None:
    """Try a model with a few real turns, and say what works and what to change."""
    settings = Config.load(config, model=model, base_url=base_url, timeout=timeout, lang=lang)
    raise typer.Exit(0 if asyncio.run(_all_can_play(settings)) else 1)


async def _all_can_play(settings: Config) -> bool:
    from wolfagents.doctor import checkup
    from wolfagents_ui.doctor_view import show

    fine = True
    async for diagnosis in checkup(settings):
        show(diagnosis, settings.lang)
        fine &= diagnosis.can_play
    return fine
