"""What an error reply means: adapt the request, try again, or stop the game."""

import json
import re
from typing import Any, NoReturn

from wolfagents.engine.texts import quote
from wolfagents.errors import EndpointError
from wolfagents.models.backend import Backend, CallFailed, Json, Quirks, Reply

_REQUIRED = ("model", "messages", "tools")
# The name that a refusal may use for a parameter, where that differs.
_SPELLINGS = {"tool_choice": "tool[_ ]choice", "max_tokens": "max_(?:output_)?tokens"}
# vLLM counts the cap on a reply against the context, and says so.
_CAP_COUNTED = r"max_(?:\w+_)?tokens|in the completion|output tokens"
_LOWEST_CAP = 512
_RENAMED_CAP = r"use \W?max_completion_tokens"
# Gemini and DashScope word a limit per minute like an empty account, but for these.
_THROTTLED, _RETRY_IN = "token-limit|throttling", re.compile(r"retry in (\d+(?:\.\d+)?)s")

_NO_CREDIT = "insufficient[_ ](?:quota|balance|credit)|arrearage|exceeded your current quota"
_MODERATED = "data_?inspection_?failed|content[_ ](?:filter|policy|exists risk)|flagged"
_TOO_LONG = (
    "context[_ ](?:length|size|window)|too long|too many tokens|range of input length|"
    "maximum number of tokens"
)
_FATAL = {
    "key": "api[_ ]?key",
    "tools": "not support (?:tools|function)|support tool use",
    "model": "model.{0,80}(?:not[_ ]found|not exist)|(?:unknown|invalid|not a valid) model",
}


class Adapted(Exception):
    """The request has been changed to suit the endpoint. Sending it again costs no attempt."""


def refuse(backend: Backend, api: str, request: Json, reply: Reply) -> NoReturn:
    """Raise what the reply calls for. Each `Adapted` gives something up, so they can't loop."""
    status, said = reply.status, reply.body.lower()
    detail = f"HTTP {status}: {_message(reply.body)}"

    def says(pattern: str) -> bool:
        return re.search(pattern, said) is not None

    wait = float(hint[1]) if (hint := _RETRY_IN.search(said)) else reply.retry_after
    if status == 429 and (wait is not None or says(_THROTTLED) or not says(_NO_CREDIT)):
        raise CallFailed("rate_limited", detail, wait)
    if status == 402 or says(_NO_CREDIT):
        raise stop(backend, "credit", detail)
    if status >= 500 or status in (408, 409):
        raise CallFailed("server_error", detail, reply.retry_after)
    if says(_MODERATED):
        raise CallFailed("moderated", detail)
    if status in (401, 403):
        raise stop(backend, "key", detail)
    if says("tool-call-parser|enable-auto-tool-choice"):
        raise stop(backend, "parser", detail)
    if api == "chat" and says("v1/responses|responses api"):
        backend.api = "responses"
        raise Adapted("moved to the Responses API")
    if status == 413 or says(_TOO_LONG):
        if says(_CAP_COUNTED):
            _lower_cap(backend.quirks, request)
        raise CallFailed("too_long", detail)
    _adapt(backend.quirks, request, _message(reply.body).lower())
    for problem, pattern in _FATAL.items():
        if says(pattern):
            raise stop(backend, problem, detail)
    if status in (404, 405) or 300 <= status < 400:
        raise stop(backend, "model", detail)
    raise CallFailed("refused", detail)


def stop(backend: Backend, problem: str, detail: str) -> EndpointError:
    said = f" ({quote(detail[:200])})" if detail else ""
    return EndpointError(f"Can't use {backend.label}{said}: {backend.advice(problem)}.")


def _lower_cap(quirks: Quirks, request: Json) -> None:
    if isinstance(cap := request.get(quirks.cap_name), int) and cap > _LOWEST_CAP:
        quirks.highest_cap = min(quirks.highest_cap, max(cap // 2, _LOWEST_CAP))
        raise Adapted(f"lowered {quirks.cap_name} to {quirks.highest_cap}")


def _adapt(quirks: Quirks, request: Json, said: str) -> None:
    # Open-weight Qwen3 must be told not to think. If that too was refused, the override is None.
    wanted = "enable_thinking" in said and "enable_thinking" not in request
    if wanted and quirks.overrides.setdefault("enable_thinking", False) is False:
        raise Adapted("set enable_thinking to false")
    if isinstance(request.get("max_tokens"), int) and re.search(_RENAMED_CAP, said):
        quirks.cap_name = "max_completion_tokens"
        raise Adapted(f"renamed max_tokens to {quirks.cap_name}")
    for name in request:
        if name not in _REQUIRED and re.search(
            rf"\b{_SPELLINGS.get(name, re.escape(name))}\b", said
        ):
            quirks.overrides[name] = None
            raise Adapted(f"dropped {name}")


def _message(body: str) -> str:
    """The message in an error body, which may be a list (Gemini), an object or plain text."""
    try:
        error: Any = json.loads(body)
    except (ValueError, RecursionError):
        return body.strip()
    if isinstance(error, list) and error:
        error = error[0]
    for key in ("error", "message"):
        if isinstance(error, dict):
            error = error.get(key) or error
    return str(error).encode(errors="replace").decode()
