"""Finds a prompt that a local server has cut without a word, as Ollama does."""

import json
from dataclasses import dataclass, field
from typing import Any

from agents import FunctionTool

from wolfagents.models.base import Request
from wolfagents.models.context import Exchange
from wolfagents.servers import CallFailed, Server

_LEAST_CONTEXT = 1500  # tokens; a lower count is no real context length
_DENSEST, _SPARSEST = 3, 8  # bytes of text in a token


@dataclass
class CutWatch:
    """Follows one seat. Its prompts only grow, so the server's count of their tokens must too."""

    server: Server
    model_name: str
    _whole: list[tuple[list[Any], int]] = field(default_factory=list)  # prompts, and their counts

    async def check(self, request: Request, exchange: Exchange) -> None:
        read = exchange.usage.get("input_tokens", 0)
        self._whole = [(old, n) for old, n in self._whole if request.input[: len(old)] == old]
        if read >= _LEAST_CONTEXT and await self._was_cut(request, read):
            exchange.span.set({"wolfagents.prompt_cut": True})
            raise CallFailed("too_long", f"the server cut the prompt, and read {read} tokens")
        self._whole.append((request.input, read))

    async def _was_cut(self, request: Request, read: int) -> bool:
        earlier, counted = self._whole[-1] if self._whole else ([], 0)
        new = sum(map(_size, request.input[len(earlier) :]))
        if not earlier:
            tools = [t.params_json_schema for t in request.tools if isinstance(t, FunctionTool)]
            new += len(f"{request.system_instructions}{json.dumps(tools)}".encode())
        # Ollama drops whole messages, which a count may not show; but it says what would fit.
        if length := await self.server.context_length(self.model_name):
            return max(read + 1, counted + new // _DENSEST) > length
        full = any(read in (2**power - 1, 2**power) for power in range(11, 19))
        return full or read < counted + new // _SPARSEST


def _size(item: dict[str, Any]) -> int:
    texts = (item.get(key) for key in ("content", "arguments", "output"))
    return sum(len(text.encode()) for text in texts if isinstance(text, str))
