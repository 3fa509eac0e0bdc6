"""Makes a 200 reply well formed. The SDK crashes on, or drops, shapes that real servers send."""

import json
from collections.abc import Iterator
from typing import Any

from wolfagents.models.context import Exchange, Json
from wolfagents.servers import CallFailed, loads, refusal

_PROVIDER_FAILED = ("error", "failed", "insufficient_system_resource", "network_error")
_FINISH_REASONS = {"max_output_tokens": "length", "model_length": "length"}
_FINISH_REASONS |= dict.fromkeys(("sensitive", "safety", "prohibited_content"), "content_filter")
_TEXTS = ("content", "refusal", "reasoning_content", "reasoning")
_UNREAD = {"id": "", "created": 0, "model": "", "object": "chat.completion"}  # but required


def well_formed(body: str, exchange: Exchange, *, responses_api: bool) -> Json:
    """One whole reply, also for a stream. What the SDK wouldn't pass on is noted in `exchange`."""
    try:
        parts = list(_parts(body))
        for part in parts:
            _note(part, exchange)
        reply = _response(parts[-1], exchange) if responses_api else _completion(parts, exchange)
    except (LookupError, TypeError, AttributeError):
        raise CallFailed("broken_reply", body[:300]) from None
    reason = exchange.finish_reason.lower().partition(":")[0]
    exchange.finish_reason = _FINISH_REASONS.get(reason, reason)
    if reason in _PROVIDER_FAILED:
        raise CallFailed("server_error", f"it finished with {reason}")
    if len(parts) > 1 and not reason and "[DONE]" not in body[-100:]:
        raise CallFailed("connection", "the stream broke off")
    return reply


def _parts(body: str) -> Iterator[Any]:
    """A server may stream when it wasn't asked to, or not when it was."""
    if body.lstrip().startswith("{"):
        yield loads(body)
        return
    for line in body.split("\n"):
        if line.startswith("data:") and (data := line[5:].strip()) not in ("", "[DONE]"):
            event = loads(data)
            yield event.get("response", event)


def _note(part: Json, exchange: Exchange) -> None:
    named = (name for name in ("id", "model") if part.get(name) and type(part[name]) is str)
    exchange.span.set({f"gen_ai.response.{name}": part[name] for name in named})
    if isinstance(usage := part.get("usage"), dict):
        exchange.usage = _usage(usage)
    failed = next((c for c in part.get("choices") or () if c.get("error")), part)
    if error := failed.get("error") or (part.get("type") == "error" and part):
        code = str(error.get("status_code") or error.get("code")) if type(error) is dict else ""
        status = int(code) if code.isdecimal() and 400 <= int(code) < 600 else 200
        raise refusal(status, json.dumps({"error": error}, ensure_ascii=False), None)


def _response(response: Json, exchange: Exchange) -> Json:
    why = (response.get("incomplete_details") or {}).get("reason")
    status = response.get("status") or "completed"
    exchange.finish_reason = "" if status == "in_progress" else str(why or status)
    output = []
    for item in response["output"]:
        if item["type"] == "function_call":
            call = _call({"id": item.get("call_id"), "function": item})
            output.append({"type": "function_call", "call_id": call["id"], **call["function"]})
        elif item["type"] in ("message", "reasoning"):
            output.append({"id": "", **item})
    return {"id": str(response.get("id") or ""), "output": output}


def _completion(parts: list[Json], exchange: Exchange) -> Json:
    choices = [part["choices"][0] for part in parts if part.get("choices")]
    pieces = [choice.get("delta") or choice.get("message") or {} for choice in choices]
    if not any("message" in choice or "delta" in choice for choice in choices):
        raise LookupError
    exchange.finish_reason = next((str(r) for c in choices if (r := c.get("finish_reason"))), "")
    text = {name: "".join(_text(piece.get(name)) for piece in pieces) for name in _TEXTS}
    text["content"] += text.pop("refusal")
    calls = _joined_calls(pieces)
    signatures = {
        "reasoning_details": [d for piece in pieces for d in piece.get("reasoning_details") or ()],
        "extra_content": [call.pop("extra_content") for call in calls],
    }
    exchange.signatures = {name: given for name, given in signatures.items() if any(given)}
    message = {"role": "assistant", **text, "tool_calls": calls}
    return _UNREAD | {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}


def _joined_calls(pieces: list[Json]) -> list[Json]:
    """A stream sends a call in fragments. Some servers give every call the same index, or none."""
    calls: list[Json] = []
    latest: dict[Any, Json] = {}
    for piece in pieces:
        for given in piece.get("tool_calls") or ():
            new, index = _call(given), given.get("index")
            old, name = latest.get(index), new["function"]["name"]
            differs = old and (name != old["function"]["name"] or new["id"] not in ("", old["id"]))
            if old is None or len(pieces) == 1 or (name and (index is None or differs)):
                calls.append(new)
                latest[index] = new
            else:
                old["function"]["arguments"] += new["function"]["arguments"]
    return calls


def _call(given: Json) -> Json:
    function = given.get("function") or given
    arguments = function.get("arguments", function.get("parameters"))
    if not isinstance(arguments, str):
        arguments = "" if arguments is None else json.dumps(arguments, ensure_ascii=False)
    return {
        "id": given["id"] if isinstance(given.get("id"), str) else "",
        "type": "function",
        "function": {"name": str(function.get("name") or ""), "arguments": arguments},
        "extra_content": given.get("extra_content"),
    }


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return content if isinstance(content, str) else ""


def _usage(usage: Json) -> dict[str, int]:
    """By the names of OpenTelemetry's conventions. Output includes thinking."""
    flat = dict(usage)
    for details in usage.values():
        flat = details | flat if isinstance(details, dict) else flat

    def count(*names: str) -> Any:
        return next((flat[name] for name in names if type(flat.get(name)) is int), None)

    read, written = (
        count("prompt_tokens", "input_tokens"),
        count("completion_tokens", "output_tokens"),
    )
    thinking = count("reasoning_tokens")
    if (
        None not in (read, written)
        and (hidden := (count("total_tokens") or 0) - read - written) > 0
    ):
        written, thinking = written + hidden, thinking or hidden  # as Gemini counts
    counts = {
        "input_tokens": read,
        "output_tokens": written,
        "reasoning.output_tokens": thinking,
        "cache_read.input_tokens": count("prompt_cache_hit_tokens", "cached_tokens"),
        "cache_creation.input_tokens": count("cache_write_tokens", "cache_creation_input_tokens"),
    }
    return {name: n for name, n in counts.items() if n is not None}
