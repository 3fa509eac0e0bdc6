"""The Agents SDK `Model` behind every seat: one turn's conversation with a backend."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from typing import Any

from agents import FunctionTool, Model, ModelResponse, ModelSettings, Tool, Usage
from openai.types.responses import (
    ResponseFunctionToolCall,
    ResponseOutputItem,
    ResponseOutputMessage,
    ResponseOutputText,
)
from opentelemetry.trace import Tracer

from wolfagents.models.backend import Backend, CallFailed, Json, Situation
from wolfagents.models.chat_span import ChatSpan
from wolfagents.models.providers import PROVIDERS
from wolfagents.models.refusals import Adapted, refuse
from wolfagents.models.replies import Answer, read
from wolfagents.models.retries import retrying


class ChatModel(Model):
    """Speaks Chat Completions itself, because the SDK's client can't hand over a reply to be
    repaired, nor the exact request to be traced."""

    def __init__(
        self,
        backend: Backend,
        situation: Situation,
        tracer: Tracer,
        timeout: float,
        on_retry: Callable[[CallFailed], None],
    ) -> None:
        self.answers: list[Answer] = []
        self.calls = 0
        self.last_failure: CallFailed | None = None
        self._backend, self._situation, self._tracer = backend, situation, tracer
        self._timeout, self._on_retry = timeout, on_retry
        self._used_ids: set[str] = set()

    async def get_response(
        self,
        system_instructions: str | None,
        input: str | list[Any],
        model_settings: ModelSettings,
        tools: list[Tool],
        *args: Any,
        **kwargs: Any,
    ) -> ModelResponse:
        items = [{"role": "user", "content": input}] if isinstance(input, str) else input
        provider = PROVIDERS.get(self._backend.provider)
        request: Json = {
            "model": self._backend.model,
            "tools": [_definition(tool) for tool in tools if isinstance(tool, FunctionTool)],
            "messages": [{"role": "system", "content": system_instructions}, *self._wire(items)],
            "tool_choice": model_settings.tool_choice,
            "temperature": model_settings.temperature,
            "max_tokens": model_settings.max_tokens,
            **(provider.defaults if provider else {}),
            **(model_settings.extra_args or {}),
        }
        answer: Answer = await retrying(self._timeout, self._retried)(self._adapting, request)
        self.answers.append(answer)
        self.last_failure = None
        return ModelResponse(self._output(answer), Usage(requests=1), response_id=None)

    def stream_response(self, *args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        raise NotImplementedError("a move is checked whole, so it is never streamed")

    def _retried(self, failure: CallFailed) -> None:
        self.last_failure = failure
        self._on_retry(failure)

    async def _adapting(self, request: Json) -> Answer:
        while True:
            with suppress(Adapted):
                return await self._call(self._backend.quirks.applied(request))

    async def _call(self, request: Json) -> Answer:
        backend, api = self._backend, self._backend.api
        self.calls += 1
        with ChatSpan(self._tracer, backend, self._situation, request, self.calls) as span:
            try:
                async with asyncio.timeout(self._timeout):
                    reply = await backend.send(request, self._situation)
            except TimeoutError:
                raise CallFailed("timed_out") from None
            span.replied(reply)
            if reply.status != 200:
                refuse(backend, api, request, reply)
            answer = read(reply.body, self._used_ids)
            span.answered(answer)
            if not answer.usable:
                raise CallFailed(answer.finish_reason)
        backend.health.answers += 1
        backend.health.silent_turns = 0
        return answer

    def _output(self, answer: Answer) -> list[ResponseOutputItem]:
        if answer.calls:
            return [
                ResponseFunctionToolCall(
                    type="function_call", call_id=call.id, name=call.name, arguments=call.arguments
                )
                for call in answer.calls
            ]
        text = ResponseOutputText(type="output_text", text=answer.content, annotations=[])
        return [
            ResponseOutputMessage(
                id=f"reply{len(self.answers)}",
                type="message",
                role="assistant",
                status="completed",
                content=[text],
            )
        ]

    def _wire(self, items: list[Json]) -> Iterator[Json]:
        """The SDK's items as messages. Earlier replies go back as they came, so that a
        provider's reasoning text and signatures stay with them."""
        replies = {a.calls[0].id: a.message for a in self.answers if a.calls}
        for item in items:
            if item.get("type") == "function_call_output":
                yield {"role": "tool", "tool_call_id": item["call_id"], "content": item["output"]}
            elif item.get("type") == "function_call":
                if item["call_id"] in replies:
                    yield replies[item["call_id"]]
            elif item["role"] == "assistant":
                message = self.answers[int(item["id"].removeprefix("reply")) - 1].message
                yield message | {"content": message["content"] or "..."}  # "" is often refused
            else:
                yield {"role": "user", "content": item["content"]}


def _definition(tool: FunctionTool) -> Json:
    function = {
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.params_json_schema,
    }
    return {"type": "function", "function": function}
