"""What our models share: one request object in place of the SDK's ten arguments."""

import json
from abc import abstractmethod
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

from agents import Model, ModelResponse, ModelSettings, Tool, Usage
from agents.items import TResponseOutputItem
from agents.models.chatcmpl_converter import Converter
from agents.models.fake_id import FAKE_RESPONSES_ID
from openai.types import responses
from pydantic_core import to_json

from wolfagents.models.context import CallContext, Json


@dataclass(frozen=True)
class Request:
    system_instructions: str | None
    input: Any
    model_settings: ModelSettings
    tools: list[Tool]
    output_schema: Any
    handoffs: Any
    tracing: Any
    previous_response_id: str | None = None
    conversation_id: str | None = None
    prompt: Any = None

    async def send_to(self, model: Model) -> ModelResponse:
        return await model.get_response(**vars(self))

    def as_chat(self, parameters: Json) -> str:
        """As Chat Completions would carry it."""
        system = {"role": "system", "content": self.system_instructions}
        messages = [system, *Converter.items_to_messages(self.input)]
        tools = [Converter.tool_to_openai(tool) for tool in self.tools]
        return to_json({**parameters, "tools": tools, "messages": messages}).decode()


class WholeReplyModel(Model):
    """A move is checked whole, so a streamed run gets the reply as one event."""

    @abstractmethod
    async def respond(self, request: Request) -> ModelResponse: ...

    async def get_response(self, *args: Any, **kwargs: Any) -> ModelResponse:
        return await self.respond(Request(*args, **kwargs))

    async def stream_response(self, *args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        output = (await self.get_response(*args, **kwargs)).output
        whole = responses.Response.model_construct(id=FAKE_RESPONSES_ID, output=output)
        yield responses.ResponseCompletedEvent(
            type="response.completed", response=whole, sequence_number=0
        )


@dataclass
class ModelWrapper(WholeReplyModel):
    inner: Model
    context: CallContext


def reply_of(*output: TResponseOutputItem) -> ModelResponse:
    return ModelResponse(list(output), Usage(requests=1), response_id=None)


def call_item(name: str, arguments: Json | str, id: str = "") -> responses.ResponseFunctionToolCall:
    text = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return responses.ResponseFunctionToolCall(
        type="function_call", call_id=id, name=name, arguments=text
    )


def text_item(text: str) -> responses.ResponseOutputMessage:
    part = responses.ResponseOutputText(type="output_text", text=text, annotations=[])
    return responses.ResponseOutputMessage(
        id=FAKE_RESPONSES_ID, type="message", role="assistant", status="completed", content=[part]
    )
