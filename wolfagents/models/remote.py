"""A model behind a server. The SDK's own Chat Completions or Responses model does the talking."""

import json
import logging
from dataclasses import replace
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl

import httpx2
from agents import Model, ModelResponse, OpenAIChatCompletionsModel, OpenAIResponsesModel
from openai import APIConnectionError, AsyncOpenAI

from wolfagents.models.adapting import Adaptations
from wolfagents.models.base import (
    CallFailed,
    Json,
    Request,
    WholeReplyModel,
    calls_in,
    reply_of,
    text_item,
)
from wolfagents.models.context import current
from wolfagents.models.servers import Server
from wolfagents.models.wire import key_headers
from wolfagents.settings import Destination

# The SDK logs each failed call, which would be printed in the middle of a game.
logging.getLogger("openai.agents").addHandler(logging.NullHandler())


class RemoteModel(WholeReplyModel, httpx2.AsyncBaseTransport):
    """It is also the transport of the SDK's client, so that each call goes through the `Wire`."""

    def __init__(self, server: Server, to: Destination, key: str | None, learned: Adaptations):
        self._server, self._to, self._learned = server, to, learned
        self._headers = {"Content-Type": "application/json"} | key_headers(to, key)

    async def respond(self, request: Request) -> ModelResponse:
        model: Model = OpenAIChatCompletionsModel(self._to.model, self._client, lambda _: True)
        if self._learned.responses_api:
            model = OpenAIResponsesModel(self._to.model, self._client)
            # The server stores nothing for us, so it couldn't find its reasoning items again.
            items = [item for item in request.input if item.get("type") != "reasoning"]
            request = replace(request, input=items)
        try:
            return await request.send_to(model)
        except (APIConnectionError, CallFailed) as error:  # the client may wrap what we raise
            failure = error if isinstance(error, CallFailed) else error.__cause__
            if isinstance(failure, CallFailed) and failure.cause == "bad_generation":
                return reply_of(text_item(failure.detail))
            raise failure or error from None

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        body, marked = request.content, self._to.provider.cache_marks
        needs_marks = marked is not None and self._to.model.startswith(marked)
        signed = {
            calls[0].call_id: each.signatures
            for each in current().exchanges
            if each.signatures and (calls := calls_in(each.output or ()))
        }
        if (needs_marks or signed) and not self._learned.responses_api:
            edited = json.loads(body)
            _add_signatures(edited["messages"], signed)
            if needs_marks:
                _add_cache_marks(edited["messages"])
            body = json.dumps(edited, ensure_ascii=False).encode()
        reply = await self._server.wire.exchange(request.url, body, self._headers)
        return httpx2.Response(200, json=reply)

    @cached_property
    def _client(self) -> AsyncOpenAI:
        url, _, query = self._to.base_url.partition("?")
        return AsyncOpenAI(
            api_key="unused",
            base_url=url,
            default_query=dict(parse_qsl(query)),
            max_retries=0,
            http_client=httpx2.AsyncClient(transport=self, trust_env=False),
        )


def _add_signatures(messages: list[Json], signed: dict[str, Json]) -> None:
    """Gemini and OpenRouter want these back with the calls that they came with."""
    for message in messages:
        calls: Any = message.get("tool_calls")
        if calls and (given := signed.get(calls[0]["id"])):
            if details := given.get("reasoning_details"):
                message["reasoning_details"] = details
            for call, extra in zip(calls, given.get("extra_content", ()), strict=False):
                call.update({"extra_content": extra} if extra else {})


def _add_cache_marks(messages: list[Json]) -> None:
    """After the instructions, which seats share, and at the end, which this seat's next repeats."""
    for message in (messages[0], messages[-1]):
        part = {"type": "text", "text": message["content"], "cache_control": {"type": "ephemeral"}}
        message["content"] = [part]
