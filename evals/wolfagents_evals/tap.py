"""A model that lets an eval look at each call."""

from collections.abc import Callable
from dataclasses import dataclass

from agents import ModelResponse

from wolfagents.models import ModelWrapper, Request


@dataclass
class Tap(ModelWrapper):
    see: Callable[[ModelResponse | None], None]  # gets each reply, or None if the call gave none

    async def respond(self, request: Request) -> ModelResponse:
        response = None
        try:
            response = await request.send_to(self.inner)
            return response
        finally:
            self.see(response)
