"""Makes a span of each model call, in OpenTelemetry's GenAI conventions."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from agents import ModelResponse
from agents.models.chatcmpl_converter import Converter
from opentelemetry.trace import SpanKind
from pydantic_core import to_json

from wolfagents.models.base import CallFailed, Json, ModelWrapper, Request, calls_in
from wolfagents.models.context import Exchange, current
from wolfagents.settings import Destination
from wolfagents.telemetry import Tracer, our_attributes


@dataclass
class TracedModel(ModelWrapper):
    tracer: Tracer
    to: Destination

    async def respond(self, request: Request) -> ModelResponse:
        context, url = current(), urlsplit(self.to.base_url)
        context.exchanges.append(exchange := Exchange())
        if not self.to.base_url:  # nothing goes on a wire, so show what an LLM would be sent
            exchange.parameters = {"temperature": request.model_settings.temperature}
            exchange.request = _as_chat(request, {"model": self.to.model, **exchange.parameters})
        attributes = {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": self.to.provider_name,
            "gen_ai.request.model": self.to.model,
            "server.address": url.hostname,
            "server.port": url.port or {"http": 80, "https": 443}.get(url.scheme),
            **our_attributes(seat=context.view.seat, call=len(context.exchanges)),
        }
        with self.tracer.span(f"chat {self.to.model}", attributes, SpanKind.CLIENT) as span:
            exchange.on_sent = lambda: span.update(_sent(exchange))
            try:
                return await request.send_to(self.inner)
            except CallFailed as failure:
                span.set({"error.type": failure.cause, "wolfagents.detail": failure.detail or None})
                raise
            finally:
                span.set(_sent(exchange) | _received(exchange))


def _as_chat(request: Request, parameters: Json) -> str:
    system = {"role": "system", "content": request.system_instructions}
    messages = [system, *Converter.items_to_messages(request.input)]
    tools = [Converter.tool_to_openai(tool) for tool in request.tools]
    return to_json({**parameters, "tools": tools, "messages": messages}).decode()


def _sent(exchange: Exchange) -> Json:
    caps = (value for name, value in exchange.parameters.items() if name.startswith("max_"))
    return {
        "gen_ai.request.temperature": exchange.parameters.get("temperature"),
        "gen_ai.request.max_tokens": next(caps, None),
        "wolfagents.request": exchange.request,
    }


def _received(exchange: Exchange) -> Json:
    attributes = {
        "http.response.status_code": exchange.status,
        **{f"gen_ai.response.{name}": value for name, value in exchange.facts.items()},
        **{f"gen_ai.usage.{name}": count for name, count in exchange.usage.items()},
        **our_attributes(reply=exchange.reply, repairs=exchange.repairs or None),
        **our_attributes(adapted=exchange.adapted, injected=exchange.injected),
        **our_attributes(prompt_cut=exchange.prompt_cut or None),
    }
    if exchange.output is None:
        return attributes
    parts = [{"type": "reasoning", "content": exchange.thinking}] if exchange.thinking else []
    parts += [
        {"type": "tool_call", "id": call.call_id, "name": call.name, "arguments": call.arguments}
        for call in calls_in(exchange.output)
    ] or [{"type": "text", "content": exchange.output[-1].content[0].text}]
    finish = exchange.finish_reason or "stop"
    message = {"role": "assistant", "parts": parts, "finish_reason": finish}
    return attributes | {
        "gen_ai.output.messages": to_json([message]).decode(),
        "gen_ai.response.finish_reasons": [finish],
    }
