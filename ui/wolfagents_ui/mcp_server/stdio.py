"""`wolfagents mcp`: a client starts a game or takes up a stopped one, and plays one seat."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from mcp import Client, types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from pydantic import Field

from wolfagents.engine import Lang
from wolfagents.errors import ConfigError, WolfagentsError
from wolfagents.games.registry import GAMES
from wolfagents.match.runner import Match
from wolfagents.match.seating import create
from wolfagents.servers import Servers
from wolfagents.settings import Config
from wolfagents.store import Store
from wolfagents_ui.mcp_server.seat import TEXTS, Arguments, ClientSeat, Wait, game_tools, result
from wolfagents_ui.mcp_server.serving import Request, server_of
from wolfagents_ui.terminal import complain


class Start(Arguments):
    """Start a game, and take a seat in it. Agents play the other seats."""

    # No seed, which would give the deal away, and nothing that names a file, a server or code.
    game: str = Field("", max_length=40, description="Default: werewolf")
    role: str = Field("random", max_length=40)
    board: str = Field("", max_length=200, description="six, nine, twelve or werewolf=2,seer=1,...")
    lang: Lang | None = None


class Join(Arguments):
    """Take the open seat of a game that was stopped before its end."""

    game_id: str = Field(max_length=40)


class Table:
    """One client's games, one at a time."""

    def __init__(self, store: Store, servers: Servers, settings: Callable[..., Config]) -> None:
        self._store, self._servers, self._settings = store, servers, settings
        self._seat: ClientSeat | None = None
        self._game: asyncio.Task[None] | None = None

    async def tools(self, _: Request) -> list[types.Tool]:
        """Until there is a seat, those of every role, since some clients list tools only once."""
        own = [Start.as_tool("start_game"), Join.as_tool("join_game")]
        if self._seat:
            return own + self._seat.tools()
        every: dict[str, types.Tool] = {}
        for name in GAMES:
            game = self._settings(game=name).rules()
            for role in game.roles():
                for tool in game_tools(game, game.told_role(role), []):
                    every.setdefault(tool.name, tool)
        return [*own, Wait.as_tool("wait_for_turn"), *every.values()]

    async def call(self, _: Request, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        if tool == "start_game":
            start = Start(**arguments)
            picked = {name: value or None for name, value in start if name != "role"}
            return await self._sit(create(self._store, self._settings(humans=start.role, **picked)))
        if tool == "join_game":
            return await self._sit(Join(**arguments).game_id)
        if not self._seat:
            return result("error", TEXTS("no_seat"))
        return await self._seat.call(tool, arguments)

    async def close(self) -> None:
        if self._game:
            self._game.cancel()
            await asyncio.wait([self._game])

    async def _sit(self, game_id: str) -> types.CallToolResult:
        game = self._store.game(game_id)
        if not game.secret or len(game.setup.people) != 1:
            raise ConfigError("Only an unfinished game with one open seat can be joined by its id.")
        await self.close()
        if self._store.status(game) == "running":
            raise ConfigError("That game is being played elsewhere. Join it by its seat's link.")
        match, (seat,) = Match(self._store, game.id, self._servers), game.setup.people
        self._game = task = asyncio.create_task(self._play(match))
        self._seat = ClientSeat(
            self._store, game.id, seat, lambda: None if task.done() else match.players[seat]
        )
        facts = {"game_id": game.id, "seat": seat}
        return result("seated", TEXTS("seated", **facts), **facts)

    async def _play(self, match: Match) -> None:
        try:
            await match.run()
        except WolfagentsError as error:
            complain(str(error))
            self._store.update_game(match.id, error=str(error))


async def serve(settings: Callable[..., Config]) -> None:
    with Store() as store:
        async with Servers() as servers:
            table = Table(store, servers, settings)
            try:
                await _on_stdio(server_of(table.tools, table.call))
            finally:
                await table.close()


async def relay(url: str) -> None:
    """A seat on a friend's page, for a client that speaks stdio only."""

    async def tools(_: Request) -> list[types.Tool]:
        async with Client(url) as remote:
            return (await remote.list_tools()).tools

    async def call(_: Request, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        async with Client(url) as remote:
            return await remote.call_tool(tool, arguments)

    with suppress(Exception):  # the client's errors come in groups, of many kinds
        async with Client(url) as remote:
            await remote.list_tools()
        return await _on_stdio(server_of(tools, call))
    raise ConfigError("That link opens no seat. Check it, and that its page is still running.")


async def _on_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())
