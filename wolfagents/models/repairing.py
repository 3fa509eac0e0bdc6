"""Puts a reply in the one shape that the SDK's run loop can act on."""

import re
from itertools import count
from typing import Any, NamedTuple

from wolfagents.models.base import call_item, text_item
from wolfagents.models.unwrapping import arguments_in, calls_in_text
from wolfagents.servers import CallFailed, loads

MAX_CALLS, MAX_CHARACTERS = 32, 200_000  # in one reply, besides its thinking
# Several servers refuse a history with malformed arguments, so those go back under this key.
UNREADABLE = "(unreadable)"
_THINKING = re.compile(r"\A(?:\s*<think>)?(.*?)</think>", re.DOTALL)


class Repaired(NamedTuple):
    output: list[Any]  # the reply's reasoning, then its calls or else its text
    thinking: str
    repairs: list[str]
    whole: bool  # it has calls, and the arguments of each can be read


def repaired(output: list[Any], used_ids: set[Any]) -> Repaired:
    reasoning = [item for item in output if item.type == "reasoning"]
    text = "".join(_text(item.content) for item in output if item.type == "message")
    thinking = "".join(_text(item.content) or _text(item.summary) for item in reasoning)
    if thought := _THINKING.match(text):
        thinking, text = thinking or thought[1].strip(), text[thought.end() :]
    sent = [(c.name, c.arguments, c.call_id) for c in output if c.type == "function_call"]
    repairs = []
    if len(text) + sum(len(arguments) for _, arguments, _ in sent) > MAX_CHARACTERS:
        raise CallFailed("too_big", f"over {MAX_CHARACTERS:,} characters")
    if not sent and (sent := [(name, given, "") for name, given in calls_in_text(text)]):
        repairs.append("call_in_text")
    if len(sent) > MAX_CALLS:
        raise CallFailed("too_big", f"over {MAX_CALLS} tool calls")

    calls: list[Any] = []
    for name, given, call_id in sent:
        arguments = arguments_in(given)
        if arguments is None:
            arguments = {UNREADABLE: str(given)[:2000]}
        elif isinstance(given, str) and arguments != loads(given):
            repairs.append("arguments_unwrapped")
        if not call_id or call_id in used_ids:  # nine letters and digits, which even Mistral takes
            call_id = next(new for n in count(1) if (new := f"call{n:05}") not in used_ids)
        used_ids.add(call_id)
        calls.append(
            call_item(name.strip().removeprefix("functions.") or "unnamed", arguments, call_id)
        )
    said = calls or [text_item(text.strip() or "...")]  # "" is often refused
    whole = bool(calls) and not any(UNREADABLE in call.arguments[:20] for call in calls)
    return Repaired([*reasoning, *said], thinking, repairs, whole)


def _text(parts: Any) -> str:
    return "".join(getattr(part, "text", None) or "" for part in parts or ())
