"""A reply while it is still arriving, for whoever shows a model's reasoning live."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

from wolfagents.engine import Seat
from wolfagents.servers.bodies import loads

Json = dict[str, Any]

_REASONING = re.compile(r'"reasoning"\s*:\s*(?=")')
_THINKING = re.compile(r"<think>(.*?)(?:</think>|\Z)", re.DOTALL)


class Draft:
    """No guardrail has seen it. It is for the god view alone, and is never stored."""

    def __init__(self) -> None:
        self._unread = b""
        self._thinking = self._content = self._arguments = ""

    def add(self, chunk: bytes) -> None:
        """Take the next bytes of a stream. Any that are broken are passed over."""
        self._unread += chunk

    @property
    def reasoning(self) -> str:
        """The move's `reasoning` so far, or until that begins, the provider's own."""
        self._read()
        written = self._arguments or self._content  # some servers pass a call on as text
        for found in reversed(list(_REASONING.finditer(written))):
            with suppress(ValueError):
                if stated := from_json(written[found.end() :], allow_partial="trailing-strings"):
                    return str(stated)
        return self._thinking or "".join(_THINKING.findall(self._content)).strip()

    def _read(self) -> None:
        *lines, self._unread = self._unread.split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                with suppress(LookupError, TypeError, AttributeError):
                    event = loads(line[5:].decode(errors="replace"))
                    self._take(
                        _as_delta(event) if "type" in event else event["choices"][0]["delta"]
                    )

    def _take(self, delta: Json) -> None:
        self._thinking += delta.get("reasoning_content") or delta.get("reasoning") or ""
        self._content += delta.get("content") or ""
        for call in delta.get("tool_calls") or ():
            self._arguments += call["function"].get("arguments") or ""


OnDraft = Callable[[Seat, Draft], object]  # called each time that a seat's reply grows


def _as_delta(event: Json) -> Json:
    """An event of the Responses API, as Chat Completions would send it."""
    if event["type"] == "response.function_call_arguments.delta":
        return {"tool_calls": [{"function": {"arguments": event["delta"]}}]}
    return {"reasoning" if "reasoning" in event["type"] else "content": event["delta"]}
