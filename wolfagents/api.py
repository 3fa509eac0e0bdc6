"""The public Python API."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Protocol

from wolfagents.engine import Ask, Event, View
from wolfagents.errors import ConfigError
from wolfagents.settings import Config
from wolfagents.store.record import Store
from wolfagents.store.rows import EventRow


@dataclass(frozen=True, slots=True)
class Result:
    """A stored game. `winner` is None while it is unfinished."""

    game_id: str
    winner: str | None
    rounds: int
    decisions: int
    model_calls: int
    fallbacks: int
    events: tuple[Event, ...]


class SeatContext(Protocol):
    """What `context.context` is in your own agent's tools, hooks, guardrails and instructions."""

    view: View
    ask: Ask


OnEvent = Callable[[Event], object]


def play(
    game: str | None = None,
    *,
    config: str | Path | None = None,
    on_event: OnEvent | None = None,
    **settings: Any,
) -> Result:
    """Play and store one game. `settings` are the keys of a config file, and override `config`."""
    with suppress(RuntimeError):
        asyncio.get_running_loop()
        raise ConfigError("An event loop is running here, so use `await wolfagents.play_async()`.")
    return asyncio.run(play_async(game, config=config, on_event=on_event, **settings))


async def play_async(
    game: str | None = None,
    *,
    config: str | Path | None = None,
    on_event: OnEvent | None = None,
    **settings: Any,
) -> Result:
    """`play`, for a notebook or a program that already has an event loop."""
    # Imported here because the Agents SDK takes seconds to load, and `load` needs none of it.
    from wolfagents.match.runner import Match
    from wolfagents.match.seating import create
    from wolfagents.models import Servers
    from wolfagents.telemetry import flush_exports

    def relay(row: EventRow) -> None:
        if on_event:
            on_event(_event(row))

    loaded = Config.load(config, game=game, **settings)
    if loaded.humans:
        raise ConfigError("People join through the page or `wolfagents play --human`.")
    with Store() as store:
        async with Servers() as servers:
            try:
                summary = await Match(store, create(store, loaded), servers).run(relay)
            finally:
                await asyncio.to_thread(flush_exports)
    return load(summary.game_id)


def load(game_id: str) -> Result:
    """Read a stored game."""
    with Store() as store:
        summary = store.summary(game_id)
        return Result(**asdict(summary), events=tuple(map(_event, store.events(summary.game_id))))


def _event(row: EventRow) -> Event:
    return replace(row.event, data=deepcopy(row.event.data), text=row.text)
