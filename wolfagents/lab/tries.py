"""Puts one ask to a player several times, outside any game. Nothing is stored or exported."""

import asyncio
import secrets
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from wolfagents.engine import Ask, Seat, Table
from wolfagents.errors import ConfigError
from wolfagents.lab.changes import changed
from wolfagents.lab.moments import replay_to
from wolfagents.lab.rows import Row, outcome
from wolfagents.match.lineup import Lineup
from wolfagents.models import GameModels
from wolfagents.players.own_agent import mcp_servers_connected
from wolfagents.servers import Servers
from wolfagents.store import GameRow, Setup, Store
from wolfagents.tasks import concurrently
from wolfagents.telemetry import Span, Tracer
from wolfagents.tournament import price

MOST_TRIES, _AT_ONCE = 100, 8


class Asker:
    def __init__(self, servers: Servers) -> None:
        self._servers, self._room = servers, asyncio.Semaphore(_AT_ONCE)
        self._models: GameModels | None = None  # so that a refusal is learned from only once

    async def tries(self, setup: Setup, table: Table, ask: Ask, times: int) -> list[Row]:
        """By the route that `setup` gives the seat."""
        if not 1 <= times <= MOST_TRIES:
            raise ConfigError(f"Ask from 1 to {MOST_TRIES} times.")
        return await concurrently(self._once(setup, table, ask, number) for number in range(times))

    async def _once(self, setup: Setup, table: Table, ask: Ask, number: int) -> Row:
        config, route = setup.config.model_copy(update={"faults": 0}), setup.seats[ask.seat].route
        assert route
        spans: dict[str, Span] = {}
        tracer = Tracer(lambda span: spans.setdefault(span.id, span))
        self._models = self._models or GameModels(config, self._servers, tracer)
        models = replace(self._models, tracer=tracer)
        # Ranked, so that a server's failure is asked again and isn't taken for a bad move.
        setup = setup.model_copy(update={"config": config})
        lineup = Lineup(setup, table.game, models, ranked=True)
        player = lineup.agent(route)
        view = replace(table.view(ask.seat), game_id=f"try-{secrets.token_hex(5)}")
        async with self._room, mcp_servers_connected([player]):
            with tracer.span(f"invoke_agent {ask.seat}", {}):
                decision = await player.decide(
                    view, ask, lambda use: table.chance(ask.seat, f"{config.lang}/{number}/{use}")
                )
        rows = [span.as_row(view.game_id) for span in spans.values()]
        return outcome(decision, rows, price(config, route, time.time()))


async def try_again(
    store: Store,
    game: GameRow,
    step: int,
    seat: Seat,
    times: int,
    file: str | Path | None = None,
    **given: Any,
) -> list[Row]:
    """`file` and `given` change the seat's route, as for a fork."""
    table, ask = replay_to(store, game, step, seat)
    setup = changed(
        game.setup.model_copy(update={"seats": {seat: game.setup.seats[seat]}}),
        [seat],
        file,
        **given,
    )
    async with Servers() as servers:
        return await Asker(servers).tries(setup, table, ask, times)
