"""A user's function or SDK model, at the bottom of the same stack as any other."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import openai
from agents import ModelResponse, MultiProvider, UserError

from wolfagents.engine.handout import ask_for_user, view_for_user
from wolfagents.errors import ConfigError, PlayerError
from wolfagents.models import CallContext, ModelWrapper, Request
from wolfagents.models.base import WholeReplyModel, call_item, reply_of
from wolfagents.models.provider import MakeModel
from wolfagents.servers import CallFailed
from wolfagents.settings import Route, code


def own_model(route: Route) -> MakeModel | None:
    """What makes each turn's model, if the route's player brings its own."""
    if route.model or not (player := route.player):
        return None
    if player.kind == "function":
        return partial(FunctionModel, player.name, player.load())
    model = player.load().model
    try:
        model = MultiProvider().get_model(model) if isinstance(model, str) else model
    except (openai.OpenAIError, UserError, ImportError) as error:  # such as a missing key
        raise ConfigError(f"Can't use {player.name}'s model: {error}") from error
    return partial(OwnModel, model)


@dataclass
class FunctionModel(WholeReplyModel):
    """Turns what a function returns into a tool call, so that it meets the same guardrails."""

    name: str
    function: Callable[..., object]
    context: CallContext

    async def respond(self, request: Request) -> ModelResponse:
        context = self.context
        view = view_for_user(context.view, context.game.texts)
        ask = ask_for_user(
            context.ask, context.game.texts, rejection=request.input[-1].get("output")
        )
        try:
            returned = await code.call(self.function, view, ask)
        except (Exception, SystemExit) as error:
            raise PlayerError(
                f"The player {self.name} raised {code.failure_of(error)}, "
                f"when {view.seat} was asked to {context.ask.tool}."
            ) from error
        tool = context.ask.tool
        if isinstance(returned, dict):
            returned = dict(returned)
            tool = str(returned.pop("tool", tool))
        return reply_of(call_item(tool, json.dumps(returned, default=repr, skipkeys=True)))


class OwnModel(ModelWrapper):
    """Reports a user's model's usage and failures as our own models report theirs."""

    async def respond(self, request: Request) -> ModelResponse:
        exchange = self.context.exchange
        try:
            response = await request.send_to(self.inner)
        except openai.APIConnectionError as error:
            raise CallFailed("connection") from error
        except openai.APIStatusError as error:  # its words may quote a key, which we don't know
            exchange.span.set({"http.response.status_code": (status := error.status_code)})
            if status != 429 and status < 500:
                raise PlayerError(f"Your agent's own model was refused with {status}.") from error
            raise CallFailed("rate_limited" if status == 429 else "server_error") from error
        if (usage := response.usage).input_tokens:
            exchange.usage = {
                "input_tokens": usage.input_tokens,
                "output_tokens": usage.output_tokens,
                "cache_read.input_tokens": usage.input_tokens_details.cached_tokens,
            }
        return response
