"""Ends a call that stays silent. One that is arriving, or moving up a queue, goes on."""

import asyncio
from dataclasses import dataclass

from agents import ModelResponse

from wolfagents.models.base import CallFailed, ModelWrapper, Request
from wolfagents.models.context import current
from wolfagents.models.servers import Server


@dataclass
class TimedModel(ModelWrapper):
    timeout: float
    server: Server

    async def respond(self, request: Request) -> ModelResponse:
        context, clock = current(), asyncio.get_running_loop().time

        def progress(seconds: float) -> None:
            context.deadline.extend(seconds)
            if not timer.expired():
                timer.reschedule(clock() + self.timeout)

        try:
            async with asyncio.timeout(self.timeout) as timer:
                with self.server.calling(context.exchange, self.timeout, progress):
                    return await request.send_to(self.inner)
        except TimeoutError:
            raise CallFailed("timed_out") from None
