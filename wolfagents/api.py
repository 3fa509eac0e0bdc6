"""The public Python API. It imports late, as the Agents SDK takes seconds to load."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

from wolfagents.engine import Ask, Event, View
from wolfagents.errors import ConfigError
from wolfagents.settings import Config
from wolfagents.store import EventRow, Store
from wolfagents_tools.fields import read_seat

OnEvent = Callable[[Event], object]
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Result:
    """A stored game. `winner` is None while it is unfinished. `rows` has one for each decision."""

    game_id: str
    winner: str | None
    rounds: int
    decisions: int
    model_calls: int
    fallbacks: int
    events: tuple[Event, ...]
    rows: list[dict[str, Any]] = field(hash=False, repr=False)


class SeatContext(Protocol):
    """What `context.context` is in your own agent's tools, hooks, guardrails and instructions."""

    view: View
    ask: Ask


def play(
    game: str | None = None,
    *,
    config: str | Path | None = None,
    on_event: OnEvent | None = None,
    **settings: Any,
) -> Result:
    """Play and store one game. `settings` are the keys of a config file, and override `config`."""
    return _run(play_async, game, config=config, on_event=on_event, **settings)


async def play_async(
    game: str | None = None,
    *,
    config: str | Path | None = None,
    on_event: OnEvent | None = None,
    **settings: Any,
) -> Result:
    """`play`, for a notebook or a program that already has an event loop."""
    from wolfagents.match.seating import create

    loaded = Config.load(config, game=game, **settings)
    if loaded.humans:
        raise ConfigError("People join through the page or `wolfagents play --human`.")
    with Store() as store:
        return await _play_on(store, create(store, loaded), on_event)


def fork(game_id: str, step: int, seat: str, **changes: Any) -> Result:
    """Play and store a game that is this one up to a decision. See `fork_async` for `changes`."""
    return _run(fork_async, game_id, step, seat, **changes)


async def fork_async(
    game_id: str,
    step: int,
    seat: str,
    *,
    move: dict[str, Any] | None = None,
    everyone: bool = False,
    config: str | Path | None = None,
    on_event: OnEvent | None = None,
    **settings: Any,
) -> Result:
    """The decision becomes `move`, or is asked again. From there on, `config` and `settings`
    change the route of that seat, or of `everyone`."""
    from wolfagents.lab import changes

    with Store() as store:
        made = changes.fork(
            store, game_id, step, read_seat(seat), move, everyone, config, **settings
        )
        return await _play_on(store, made, on_event)


def retry(game_id: str, step: int, seat: str, **changes: Any) -> list[dict[str, Any]]:
    """Ask for one decision again, and store nothing. See `retry_async` for `changes`."""
    return _run(retry_async, game_id, step, seat, **changes)


async def retry_async(
    game_id: str,
    step: int,
    seat: str,
    *,
    times: int = 5,
    config: str | Path | None = None,
    **settings: Any,
) -> list[dict[str, Any]]:
    """A row for each try. `config` and `settings` change the seat's route."""
    from wolfagents.lab.tries import try_again

    with Store() as store:
        game = store.game(game_id)
        return await try_again(store, game, step, read_seat(seat), times, config, **settings)


def load(game_id: str) -> Result:
    """Read a stored game. For a tournament, the counts are sums, with no winner or events."""
    from wolfagents.lab.rows import games_of, rows_of

    with Store() as store:
        tournament, games = games_of(store, game_id)
        summaries, rows = [store.summary(game.id) for game in games], list(rows_of(store, game_id))
        if tournament:
            counts = ("rounds", "decisions", "model_calls", "fallbacks")
            sums = {name: sum(getattr(each, name) for each in summaries) for name in counts}
            return Result(tournament.id, None, **sums, events=(), rows=rows)
        events = tuple(map(_event, store.events(summaries[0].game_id)))
        return Result(**asdict(summaries[0]), events=events, rows=rows)


def _run(work: Callable[..., Coroutine[Any, Any, T]], /, *args: Any, **kwargs: Any) -> T:
    with suppress(RuntimeError):
        asyncio.get_running_loop()
        raise ConfigError(
            f"An event loop is running here, so use `await wolfagents.{work.__name__}()`."
        )
    return asyncio.run(work(*args, **kwargs))


async def _play_on(store: Store, game_id: str, on_event: OnEvent | None) -> Result:
    from wolfagents.match.runner import Match
    from wolfagents.servers import Servers
    from wolfagents.telemetry import flush_exports

    def relay(row: EventRow) -> None:
        if on_event:
            on_event(_event(row))

    async with Servers() as servers:
        try:
            await Match(store, game_id, servers).run(relay)
        finally:
            await asyncio.to_thread(flush_exports)
    return load(game_id)


def _event(row: EventRow) -> Event:
    return replace(row.event, data=deepcopy(row.event.data), text=row.text)
