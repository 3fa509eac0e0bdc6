"""A person's seat that a remote client, such as an MCP client, can take over.

To the turn, the client is a model: it is shown the prompt, and each call that it makes is a reply.
So it meets the same guardrails and leaves the same spans.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from agents import ModelResponse

from wolfagents.agent import AgentPlayer
from wolfagents.engine import Ask, Decision, Game, View
from wolfagents.models import CallContext, Request
from wolfagents.models.base import WholeReplyModel, call_item, reply_of
from wolfagents.models.provider import MakeModel
from wolfagents.players.human import HumanPlayer
from wolfagents.players.player import Chance
from wolfagents.servers import CallFailed


@dataclass(frozen=True)
class OpenCall:
    """The turn is waiting for the client."""

    view: View
    ask: Ask
    request: Request
    reply: asyncio.Future[ModelResponse] = field(default_factory=asyncio.Future)


@dataclass
class ClientModel(WholeReplyModel):
    ask_client: Callable[[OpenCall], Awaitable[ModelResponse]]
    context: CallContext

    async def respond(self, request: Request) -> ModelResponse:
        return await self.ask_client(OpenCall(self.context.view, self.context.ask, request))


class SharedSeat(HumanPlayer):
    """A person's until a client joins, and the client's from then on."""

    def __init__(
        self, game: Game[Any], timeout: float, agent: Callable[[MakeModel], AgentPlayer]
    ) -> None:
        super().__init__(game, timeout)
        self._agent = agent(partial(ClientModel, self._ask_client))
        self._joined, self._asked = asyncio.Event(), asyncio.Event()
        self._waiting: OpenCall | None = None
        self._outcome: asyncio.Future[Decision] | None = None

    async def decide(self, view: View, ask: Ask, chance: Chance) -> Decision:
        if not self._joined.is_set():
            by_hand = asyncio.ensure_future(super().decide(view, ask, chance))
            await _first(by_hand, asyncio.ensure_future(self._joined.wait()))
            if not by_hand.cancelled():
                return by_hand.result()
        self._outcome = outcome = asyncio.Future[Decision]()
        try:
            outcome.set_result(await self._agent.decide(view, ask, chance))
            return outcome.result()
        finally:
            outcome.cancel()

    async def turn(self, seconds: float) -> OpenCall | None:
        """Join, and wait until a call is due."""
        self._joined.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._next_call()
        return self._open

    async def call(self, tool: str, arguments: dict[str, Any]) -> OpenCall | Decision | None:
        """What came of it: the turn goes on, or it has ended. None if no call was due."""
        if not (waiting := self._open) or not (outcome := self._outcome):
            return None
        waiting.reply.set_result(reply_of(call_item(tool, arguments)))
        await _first(asyncio.shield(outcome), asyncio.ensure_future(self._next_call()))
        if outcome.done():
            return None if outcome.cancelled() else outcome.result()
        return self._open

    async def _ask_client(self, call: OpenCall) -> ModelResponse:
        self._waiting = call
        self._asked.set()
        try:
            return await asyncio.wait_for(call.reply, self._timeout)
        except TimeoutError:
            raise CallFailed("no_answer") from None

    @property
    def _open(self) -> OpenCall | None:
        return self._waiting if self._waiting and not self._waiting.reply.done() else None

    async def _next_call(self) -> None:
        while not self._open:
            self._asked.clear()
            await self._asked.wait()


async def _first(*waits: asyncio.Future[Any]) -> None:
    """Until one is done. The others are cancelled."""
    try:
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for wait in waits:
            wait.cancel()
        await asyncio.wait(waits)
