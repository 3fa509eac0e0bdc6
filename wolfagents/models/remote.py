"""A model behind a server. The SDK's own Chat Completions or Responses model writes the request
and reads the reply; we post it, and keep the exact bytes."""

import logging
import re
from contextlib import aclosing
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import httpx2
from agents import Model, ModelResponse, OpenAIChatCompletionsModel, OpenAIResponsesModel
from openai import Omit
from openai.types.chat import ChatCompletion
from openai.types.responses import Response
from pydantic_core import to_json

from wolfagents.models.adapting import Adaptations
from wolfagents.models.base import Request, WholeReplyModel, reply_of, text_item
from wolfagents.models.context import CallContext, Exchange, Json
from wolfagents.models.envelopes import well_formed
from wolfagents.servers import CallFailed, Draft, OnDraft, Server, refusal, without_key
from wolfagents.settings import Destination
from wolfagents.telemetry import chat

MAX_BYTES = 32_000_000  # a stream spends some 300 on each token
_LOGIN = re.compile(r"//\S*@")  # in a proxy's URL, which errors quote

# The SDK logs each failed call, which would be printed in the middle of a game.
logging.getLogger("openai.agents").addHandler(logging.NullHandler())


@dataclass
class RemoteModel(WholeReplyModel):
    context: CallContext
    server: Server
    to: Destination
    key: str | None
    learned: Adaptations
    on_draft: OnDraft | None

    async def respond(self, request: Request) -> ModelResponse:
        # All that the SDK's models use of an `AsyncOpenAI`. docs/design.md says why it isn't one.
        client: Any = SimpleNamespace(
            base_url="",
            chat=SimpleNamespace(completions=SimpleNamespace(create=self._chat_completions)),
            responses=SimpleNamespace(create=self._responses),
        )
        model: Model = OpenAIChatCompletionsModel(
            self.to.model, client, should_replay_reasoning_content=lambda _: True
        )
        if self.learned.responses_api:
            model = OpenAIResponsesModel(self.to.model, client)
        try:
            return await request.send_to(model)
        except CallFailed as failure:
            if failure.cause != "bad_generation":
                raise
            return reply_of(text_item(failure.detail))

    async def _chat_completions(self, **given: Any) -> ChatCompletion:
        _add_signatures(given["messages"], self.context.exchanges)
        marked = self.to.provider.cache_marks
        if marked is not None and self.to.model.startswith(marked):
            _add_cache_marks(given["messages"])
        return ChatCompletion.model_validate(await self._post("chat/completions", **given))

    async def _responses(self, **given: Any) -> Response:
        # The server stores nothing for us, so it couldn't find its reasoning items again.
        given["input"] = [item for item in given["input"] if item.get("type") != "reasoning"]
        return Response.construct(**await self._post("responses", **given))

    async def _post(
        self, path: str, extra_body: Json, extra_headers: object, extra_query: object, **given: Any
    ) -> Json:
        """The reply, whole and well formed. The SDK's headers stay out: they are for OpenAI."""
        exchange, received, draft = self.context.exchange, bytearray(), Draft()
        body = to_json({k: v for k, v in given.items() if not isinstance(v, Omit)} | extra_body)
        exchange.span.set(chat.request_attributes(body.decode(), extra_body))
        options = {"content": body, "headers": {"Content-Type": "application/json"}, "stream": True}
        reply = None
        try:
            reply = await self.server.send(self.to, self.key, "POST", path, **options)
            async with aclosing(reply):
                async for chunk in reply.aiter_bytes():
                    received += chunk
                    self.server.heard(exchange)
                    if self.on_draft:
                        draft.add(chunk)
                        self.on_draft(self.context.view.seat, draft)
                    if len(received) > MAX_BYTES:
                        del received[10_000:]
                        raise CallFailed("too_big", f"over {MAX_BYTES:,} bytes")
        except httpx2.RequestError as error:
            nobody = isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
            said = _LOGIN.sub("//", str(error)) or type(error).__name__
            raise CallFailed("unreachable" if nobody else "connection", said) from None
        finally:
            text = without_key(received.decode(errors="replace"), self.key)
            if reply:
                status = reply.status_code
                exchange.span.set({"http.response.status_code": status, "wolfagents.reply": text})
        if reply.status_code != 200:
            raise refusal(reply.status_code, text, reply.headers.get("Retry-After"))
        return well_formed(text, exchange, responses_api=path == "responses")


def _add_signatures(messages: list[Json], exchanges: list[Exchange]) -> None:
    """Gemini and OpenRouter want these back with the calls that they came with."""
    signed = {e.tool_calls[0].call_id: e.signatures for e in exchanges if e.tool_calls}
    for message in messages:
        if (made := message.get("tool_calls")) and (given := signed.get(made[0]["id"])):
            if details := given.get("reasoning_details"):
                message["reasoning_details"] = details
            for call, extra in zip(made, given.get("extra_content", ()), strict=False):
                call.update({"extra_content": extra} if extra else {})


def _add_cache_marks(messages: list[Json]) -> None:
    """After the instructions, which seats share, and at the end, which this seat's next repeats."""
    for message in (messages[0], messages[-1]):
        part = {"type": "text", "text": message["content"], "cache_control": {"type": "ephemeral"}}
        message["content"] = [part]
