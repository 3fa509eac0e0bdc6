"""The span of one model call, in OpenTelemetry's GenAI conventions."""

from types import TracebackType
from typing import Any, Self

from opentelemetry.trace import SpanKind, StatusCode, Tracer
from pydantic_core import from_json, to_json

from wolfagents.models.backend import Backend, CallFailed, Json, Reply, Situation
from wolfagents.models.refusals import Adapted
from wolfagents.models.replies import Answer

# Text averages under 5 characters a token, so a far lower count means that the server cut the
# prompt, as Ollama does without a word. Counts under 1,000 are no real context length.
_CUT_AT_CHARS_PER_TOKEN, _LEAST_CONTEXT = 6.5, 1000


class ChatSpan:
    def __init__(
        self, tracer: Tracer, backend: Backend, situation: Situation, request: Json, number: int
    ) -> None:
        self._situation = situation
        self._request = _dump(request)
        attributes: Json = {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": backend.provider,
            "gen_ai.request.model": backend.model,
            "wolfagents.seat": situation.view.seat,
            "wolfagents.call": number,
            "wolfagents.request": self._request,
        }
        if "temperature" in request:
            attributes["gen_ai.request.temperature"] = request["temperature"]
        name = f"chat {backend.model}"
        self._span = tracer.start_span(name, kind=SpanKind.CLIENT, attributes=attributes)

    def __enter__(self) -> Self:
        return self

    def replied(self, reply: Reply) -> None:
        self._span.set_attribute("http.response.status_code", reply.status)
        self._span.set_attribute("wolfagents.reply", reply.body)

    def answered(self, answer: Answer) -> None:
        output: Json = _in_parts(answer.message) | {"finish_reason": answer.finish_reason}
        if answer.thinking:
            output["parts"].insert(0, {"type": "reasoning", "content": answer.thinking})
        attributes: dict[str, Any] = {f"gen_ai.usage.{k}": n for k, n in answer.usage.items()}
        attributes["gen_ai.output.messages"] = _dump([output])
        attributes["gen_ai.response.finish_reasons"] = [answer.finish_reason]
        if answer.repairs:
            attributes["wolfagents.repairs"] = answer.repairs
        read = answer.usage.get("input_tokens", 0)
        if _LEAST_CONTEXT <= read < len(self._request) / _CUT_AT_CHARS_PER_TOKEN:
            attributes["wolfagents.prompt_cut"] = True
        self._span.set_attributes(attributes)

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        span = self._span
        if self._situation.injected:
            span.set_attribute("wolfagents.injected", self._situation.injected)
        if isinstance(error, Adapted):
            span.set_attribute("wolfagents.adapted", str(error))
        if kind:
            cause = error.cause if isinstance(error, CallFailed) else kind.__name__
            span.set_attribute("error.type", cause)
            span.set_status(StatusCode.ERROR, str(error)[:300])
        span.end()


def input_messages(request: str) -> str:
    """A span's `wolfagents.request` as `gen_ai.input.messages`, which only an export needs."""
    return _dump([_in_parts(message) for message in from_json(request)["messages"]])


def _in_parts(message: Json) -> Json:
    if message["role"] == "tool":
        result = {"id": message["tool_call_id"], "response": message["content"]}
        return {"role": "tool", "parts": [{"type": "tool_call_response", **result}]}
    parts = [{"type": "text", "content": message["content"]}] if message["content"] else []
    for call in message.get("tool_calls", ()):
        parts.append({"type": "tool_call", "id": call["id"], **call["function"]})
    return {"role": message["role"], "parts": parts}


def _dump(value: Any) -> str:
    return to_json(value).decode()
