"""Reads a reply as servers really send it. Repair only unwraps: it never completes or guesses."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json, to_json

from wolfagents.models.backend import CallFailed, Json

_THINKING = re.compile(r"\A(?:\s*<think>)?(.*?)</think>", re.DOTALL)
_FENCE = re.compile(r"```(?:\w+\s)?(.*?)```", re.DOTALL)
_TAGGED = re.compile(r"<tool_calls?>(.*?)(?:</tool_calls?>|\Z)", re.DOTALL)
_NAMED = re.compile(r"(\w+)\s*\(?(\{.*\})\)?", re.DOTALL)
# Some providers want these back within a turn.
_ECHOED = ("reasoning_content", "reasoning_details")


@dataclass(frozen=True, slots=True)
class Call:
    id: str
    name: str
    arguments: str  # a JSON object, or what the model sent if that can't be read as one


@dataclass(slots=True)
class Answer:
    message: Json  # as it may be sent back to the server
    calls: list[Call] = field(default_factory=list)
    content: str = ""
    thinking: str = ""
    finish_reason: str = ""
    usable: bool = True  # False if it was cut off or filtered before a whole call
    usage: dict[str, int] = field(default_factory=dict)  # a missing count is unknown, not zero
    repairs: list[str] = field(default_factory=list)


def read(body: str, used_ids: set[str]) -> Answer:
    """The answer in a 200 reply. Its calls' ids are added to `used_ids`."""
    try:
        reply = _loads(body)
        choice = reply["choices"][0]
        answer, whole = _read_message(choice["message"] or {}, used_ids)
    except (LookupError, TypeError, AttributeError):
        raise CallFailed("broken_reply", body) from None
    answer.finish_reason = str(choice.get("finish_reason") or "")
    answer.usage = dict(_usage(reply.get("usage")))
    answer.usable = whole or answer.finish_reason not in ("length", "content_filter")
    return answer


def _read_message(message: Json, used_ids: set[str]) -> tuple[Answer, bool]:
    """The answer, and whether it has calls and all of them are whole."""
    answer = Answer({key: message[key] for key in _ECHOED if message.get(key)})
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content)
    answer.thinking = str(message.get("reasoning_content") or message.get("reasoning") or "")
    if thought := _THINKING.match(content):
        answer.thinking, content = answer.thinking or thought[1].strip(), content[thought.end() :]
    sent = message.get("tool_calls") or []
    if not sent and (sent := list(_calls_in_text(content))):
        answer.repairs.append("call_in_text")
        content = ""
    answer.content = content.strip()

    echoes, whole = [], bool(sent)
    for call in sent:
        function = call.get("function") or call
        given = function.get("arguments", function.get("parameters"))
        plain = _loads(given) if isinstance(given, str) else None
        arguments = plain if isinstance(plain, dict) else _arguments(given)
        whole = whole and arguments is not None
        if arguments is not None and arguments is not plain:
            answer.repairs.append("arguments_unwrapped")
        call_id = _unused_id(call.get("id"), used_ids)
        name = str(function.get("name") or "unnamed").strip().removeprefix("functions.")
        # Several servers refuse a history that holds malformed arguments.
        text = json.dumps(arguments or {}, ensure_ascii=False)
        # The SDK parses arguments too, and crashes on some that we refuse, so those are marked.
        answer.calls.append(Call(call_id, name, f"(unread) {given}" if arguments is None else text))
        echo = {"id": call_id, "type": "function", "function": {"name": name, "arguments": text}}
        signature = call.get("extra_content")  # Gemini's
        echoes.append(echo | ({"extra_content": signature} if signature else {}))
    answer.message |= {"role": "assistant", "content": answer.content}
    answer.message |= {"tool_calls": echoes} if echoes else {}
    return answer, whole


def _loads(text: str) -> Any:
    """The JSON value, or None."""
    try:
        value = json.loads(text, strict=False)
        from_json(to_json(value))  # refuses half a surrogate pair, and endless nesting
    except (ValueError, RecursionError):
        return None
    return value


def _unwrap(text: str) -> Any:
    fenced = _FENCE.fullmatch(text.strip())
    return _loads(fenced[1] if fenced else text)


def _arguments(given: Any) -> Json | None:
    for _ in range(3):  # encoded once is right; twice happens
        if isinstance(given, str):
            given = _unwrap(given)
    return given if isinstance(given, dict) else None


def _calls_in_text(content: str) -> Iterator[Json]:
    for block in _TAGGED.findall(content) or _FENCE.findall(content) or [content]:
        value = _unwrap(block) or _loads(f"[{block}]") or _named_call(block) or _python_calls(block)
        for call in value if isinstance(value, list) else [value]:
            function = call.get("function", call) if isinstance(call, dict) else None
            if isinstance(function, dict) and "name" in function and len(function) > 1:
                yield call


def _named_call(text: str) -> Json | None:
    """A call written as `vote {"target": "P3", ...}`, with or without brackets."""
    named = _NAMED.fullmatch(text.strip())
    arguments = named and _loads(named[2])
    return {"name": named[1], "arguments": arguments} if named and arguments else None


def _python_calls(text: str) -> Any:
    """Calls written as `vote(target=P3, ...)`, as Llama and small models do. Nothing is run."""

    def value(node: ast.expr) -> Any:
        return node.id if isinstance(node, ast.Name) else ast.literal_eval(node)

    def call(node: ast.expr) -> Json:
        if not isinstance(node, ast.Call) or node.args or not isinstance(node.func, ast.Name):
            raise ValueError
        return {"name": node.func.id, "arguments": {k.arg: value(k.value) for k in node.keywords}}

    try:
        with warnings.catch_warnings(action="ignore"):  # about escapes in the model's strings
            statements = ast.parse(text.strip()).body
        nodes = [
            n
            for s in statements
            if isinstance(s, ast.Expr)
            for n in getattr(s.value, "elts", [s.value])
        ]
        return _loads(json.dumps([call(node) for node in nodes]))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return None


def _unused_id(given: Any, used_ids: set[str]) -> str:
    call_id, number = given, len(used_ids)
    while not call_id or not isinstance(call_id, str) or call_id in used_ids:
        number += 1
        call_id = f"call{number:05}"  # nine letters and digits, which even Mistral takes
    used_ids.add(call_id)
    return call_id


def _usage(usage: Any) -> Iterator[tuple[str, int]]:
    if not isinstance(usage, dict):
        return
    details = usage.get("prompt_tokens_details")
    cached = details.get("cached_tokens") if isinstance(details, dict) else None
    counts = {
        "input_tokens": usage.get("prompt_tokens"),
        "output_tokens": usage.get("completion_tokens"),
        "cache_read.input_tokens": usage.get("prompt_cache_hit_tokens", cached),
    }
    yield from ((name, count) for name, count in counts.items() if isinstance(count, int))
