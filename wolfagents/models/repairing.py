"""Unwraps a move that came in the wrong wrapping, so that it costs no second call."""

import re
from dataclasses import replace
from itertools import count
from typing import Any

from agents import ModelResponse

from wolfagents.models.base import CallFailed, ModelWrapper, Request, call_item, calls_in, text_item
from wolfagents.models.context import Exchange, current
from wolfagents.models.unwrapping import arguments_in, calls_in_text, loads

MAX_CALLS, MAX_CHARACTERS = 32, 200_000  # in one reply, besides its thinking
# Several servers refuse a history with malformed arguments, so those go back under this key.
UNREADABLE = "(unreadable)"
_THINKING = re.compile(r"\A(?:\s*<think>)?(.*?)</think>", re.DOTALL)


class RepairingModel(ModelWrapper):
    async def respond(self, request: Request) -> ModelResponse:
        response, exchange = await request.send_to(self.inner), current().exchange
        used_ids = {item.get("call_id") for item in request.input}
        exchange.output = repaired(response.output, used_ids, exchange)
        calls = calls_in(exchange.output)
        whole = calls and not any(UNREADABLE in call.arguments[:20] for call in calls)
        if exchange.finish_reason in ("length", "content_filter") and not whole:
            raise CallFailed(exchange.finish_reason)
        return replace(response, output=exchange.output)


def repaired(output: list[Any], used_ids: set[Any], exchange: Exchange) -> list[Any]:
    """The reply's reasoning, then its calls or else its text."""
    reasoning = [item for item in output if item.type == "reasoning"]
    text = "".join(_text(item.content) for item in output if item.type == "message")
    exchange.thinking = "".join(_text(item.content) or _text(item.summary) for item in reasoning)
    if thought := _THINKING.match(text):
        exchange.thinking, text = exchange.thinking or thought[1].strip(), text[thought.end() :]
    sent: list[tuple[str, Any, str]] = [(c.name, c.arguments, c.call_id) for c in calls_in(output)]
    if len(text) + sum(len(arguments) for _, arguments, _ in sent) > MAX_CHARACTERS:
        raise CallFailed("too_big", f"over {MAX_CHARACTERS:,} characters")
    if not sent and (sent := [(name, given, "") for name, given in calls_in_text(text)]):
        exchange.repairs.append("call_in_text")
    if len(sent) > MAX_CALLS:
        raise CallFailed("too_big", f"over {MAX_CALLS} tool calls")

    calls: list[Any] = []
    for name, given, call_id in sent:
        arguments = arguments_in(given)
        if arguments is None:
            arguments = {UNREADABLE: str(given)[:2000]}
        elif isinstance(given, str) and arguments != loads(given):
            exchange.repairs.append("arguments_unwrapped")
        if not call_id or call_id in used_ids:  # nine letters and digits, which even Mistral takes
            call_id = next(new for n in count(1) if (new := f"call{n:05}") not in used_ids)
        used_ids.add(call_id)
        calls.append(
            call_item(name.strip().removeprefix("functions.") or "unnamed", arguments, call_id)
        )
    return [*reasoning, *(calls or [text_item(text.strip() or "...")])]  # "" is often refused


def _text(parts: Any) -> str:
    return "".join(getattr(part, "text", None) or "" for part in parts or ())
