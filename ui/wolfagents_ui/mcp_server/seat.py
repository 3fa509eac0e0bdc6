"""The tools of one seat: `wait_for_turn`, and those of its role."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcp import types
from pydantic import BaseModel, ConfigDict, Field

from wolfagents.agent import described_tools
from wolfagents.engine import Decision, Game, Seat, load_texts
from wolfagents.players.client import OpenCall, SharedSeat
from wolfagents.store import Store

TEXTS = load_texts("en", Path(__file__).with_name("texts"))
_LOOK_EVERY = 0.25  # seconds, for a game that has ended or not yet begun


class Arguments(BaseModel):
    """Of a tool that isn't a game's. The class's docstring describes the tool."""

    model_config = ConfigDict(extra="forbid")

    @classmethod
    def as_tool(cls, name: str) -> types.Tool:
        return types.Tool(name=name, description=cls.__doc__, input_schema=cls.model_json_schema())


class Wait(Arguments):
    """Wait until it is your turn or the game has ended. Tells what happened and what is due."""

    # The Agents SDK's client gives up on a call after five seconds, unless it is told otherwise.
    seconds: float = Field(4, ge=0, le=300, description="Keep it under your client's timeout.")
    from_start: bool = Field(False, description="Tell the rules and the whole game again.")


def result(status: str, text: str, **facts: Any) -> types.CallToolResult:
    return types.CallToolResult(
        content=[types.TextContent(text=text)],
        structured_content={"status": status, "text": text, **facts},
        is_error=status == "error",
    )


def game_tools(game: Game[Any], role: str, seats: list[Seat]) -> list[types.Tool]:
    return [
        types.Tool(name=tool.name, description=description, input_schema=schema)
        for tool, description, schema in described_tools(game, role, seats)
    ]


@dataclass
class ClientSeat:
    store: Store
    game_id: str
    seat: Seat
    player: Callable[[], object]  # the seat's, while its game is running
    _asks_told: int = 0
    _events_told: int = 0

    def tools(self) -> list[types.Tool]:
        setup = self.store.game(self.game_id).setup
        game = setup.config.rules()
        role = game.told_role(setup.seats[self.seat].role)
        return [Wait.as_tool("wait_for_turn"), *game_tools(game, role, list(setup.seats))]

    async def call(self, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        if tool == "wait_for_turn":
            return await self._wait(Wait(**arguments))
        player = self.player()
        outcome = await player.call(tool, arguments) if isinstance(player, SharedSeat) else None
        if isinstance(outcome, OpenCall):  # a rejection, or the answer to a note or a look-up
            return self._due(outcome, outcome.request.input[-1]["output"])
        if isinstance(outcome, Decision):
            status = "fallback" if outcome.source == "fallback" else "accepted"
            return result(status, TEXTS(status))
        return result("error", TEXTS("not_due"))

    async def _wait(self, wait: Wait) -> types.CallToolResult:
        if wait.from_start:
            self._asks_told = self._events_told = 0
        clock = asyncio.get_running_loop().time
        until = clock() + wait.seconds
        while True:
            game, player = self.store.game(self.game_id), self.player()
            if game.winner is not None:
                return result("ended", self._last_events(), winner=game.winner)
            if isinstance(player, SharedSeat):
                if due := await player.turn(_LOOK_EVERY):
                    return self._due(due, self._news(due))
            elif game.error:
                return result("stopped", TEXTS("stopped"))
            else:
                await asyncio.sleep(_LOOK_EVERY)
            if clock() >= until:
                return result("waiting", TEXTS("waiting"))

    def _due(self, due: OpenCall, text: str) -> types.CallToolResult:
        return result("your_turn", text, seat=self.seat, tool=due.ask.tool, choices=due.ask.choices)

    def _news(self, due: OpenCall) -> str:
        """What a model in this seat would be sent, less what the client has had."""
        messages = due.request.input
        asks = [place for place, message in enumerate(messages) if message.get("role") == "user"]
        first = asks[min(self._asks_told, len(asks) - 1)]
        parts = [] if self._asks_told else [due.request.system_instructions]
        for message in messages[first : asks[-1] + 1]:
            if message.get("role") == "user":
                parts.append(message["content"])
            elif "arguments" in message:
                parts.append(TEXTS("you_called", **message))
        self._asks_told, self._events_told = len(asks), len(due.view.events)
        return "\n\n".join(map(str, parts))

    def _last_events(self) -> str:
        seen = [row for row in self.store.events(self.game_id) if row.event.seen_by(self.seat)]
        return "\n".join(row.text for row in seen[self._events_told :])
