"""The attributes of a model call's `chat` span, in OpenTelemetry's GenAI conventions."""

from typing import Any
from urllib.parse import urlsplit

from pydantic_core import to_json

from wolfagents.engine import Seat
from wolfagents.settings import Destination
from wolfagents.telemetry.spans import Attributes, our_attributes


def call_attributes(to: Destination, seat: Seat, number: int) -> Attributes:
    """`number` counts the calls of one turn."""
    url = urlsplit(to.base_url)
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": to.provider_name,
        "gen_ai.request.model": to.model,
        "server.address": url.hostname,
        "server.port": url.port or {"http": 80, "https": 443}.get(url.scheme),
        **our_attributes(seat=seat, call=number),
    }


def request_attributes(body: str, parameters: dict[str, Any]) -> Attributes:
    caps = (value for name, value in parameters.items() if name.startswith("max_"))
    return {
        "gen_ai.request.temperature": parameters.get("temperature"),
        "gen_ai.request.max_tokens": next(caps, None),
        "wolfagents.request": body,
    }


def reply_attributes(output: list[Any], thinking: str, finish_reason: str) -> Attributes:
    """`output` holds the SDK's items: tool calls, or else a message at its end."""
    parts = [{"type": "reasoning", "content": thinking}] if thinking else []
    parts += [
        {"type": "tool_call", "id": item.call_id, "name": item.name, "arguments": item.arguments}
        for item in output
        if item.type == "function_call"
    ] or [{"type": "text", "content": output[-1].content[0].text}]
    message = {"role": "assistant", "parts": parts, "finish_reason": finish_reason}
    return {
        "gen_ai.output.messages": to_json([message]).decode(),
        "gen_ai.response.finish_reasons": [finish_reason],
    }
