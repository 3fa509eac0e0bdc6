"""Changes a request to suit the server that refused it. That costs the model no attempt."""

import hashlib
import math
import re
from dataclasses import dataclass, field

from agents import ModelSettings

from wolfagents.models.base import Request
from wolfagents.models.context import Json
from wolfagents.servers import CallFailed
from wolfagents.settings import Provider

USUAL_CAP, LOWEST_CAP, HIGHEST_CAP = 4096, 512, 65_536  # tokens in a reply
_CAPS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
_CAP_NAMED = r"max_(?:\w+_)?tokens"
# vLLM counts the cap against the context, and Groq against a minute's tokens.
_CAP_COUNTED = rf"{_CAP_NAMED}|in the completion|output tokens|tokens per minute"
_PRIVACY = {"provider", "store"}  # they say who may see or keep a prompt, so they are never dropped
_OUT_OF_RANGE = "range|between|at most|less than|<=|too large|maximum|exceed"


@dataclass
class Adaptations:
    """What one model's server has taught us in this game."""

    overrides: Json = field(default_factory=dict)  # `None` drops a parameter
    responses_api: bool = False
    cap_name: str | None = None
    cap: int = USUAL_CAP  # unless the route sets one
    highest_cap: float = math.inf
    hottest: float = math.inf

    def parameters(self, request: Request, provider: Provider) -> Json:
        """All that is sent besides the model's name, the messages and the tools."""
        settings = request.model_settings
        temperature = settings.temperature
        sent: Json = {
            "tool_choice": settings.tool_choice,
            "temperature": temperature and min(temperature, self.hottest),
            "stream": True,  # so that a slow reply can be told from a silent server
            "stream_options": {"include_usage": True},
        }
        if provider.cache_key:
            instructions = str(request.system_instructions).encode()
            sent["prompt_cache_key"] = hashlib.sha256(instructions).hexdigest()[:32]
        sent |= (provider.extra_body or {}) | _extra(settings) | self.overrides
        own = {name: sent.pop(name) for name in _CAPS if name in sent}
        cap = next(iter(own.values()), settings.max_tokens or self.cap)
        name = self.cap_name or next(iter(own), provider.max_tokens_name or "max_tokens")
        if self.responses_api:
            name, sent = "max_output_tokens", {"store": False} | sent | {"stream_options": None}
            if effort := sent.pop("reasoning_effort", None):
                sent.setdefault("reasoning", {"effort": effort})
        sent[name] = min(cap, self.highest_cap) if isinstance(cap, int) else cap
        sent |= {name: None} if name in self.overrides else {}
        if not sent["stream"]:
            sent["stream"] = sent["stream_options"] = None
        return {name: value for name, value in sent.items() if value is not None}

    def learn(
        self, failure: CallFailed, settings: ModelSettings, sent: Json, responses_api: bool
    ) -> str | None:
        """What was changed, if anything was."""
        said = failure.detail.lower()
        cap = next((sent[name] for name in _CAPS if isinstance(sent.get(name), int)), 0)
        if failure.cause == "length":
            return self._more_room(settings, cap)
        if failure.cause not in ("refused", "too_long", "model", "tools"):
            return None
        if not responses_api and re.search("v1/responses|responses api", said):
            self.responses_api = True
            return "moved to the Responses API"
        if failure.cause == "too_long":
            counted = cap > LOWEST_CAP and re.search(_CAP_COUNTED, said)
            return self._lower_cap(max(cap // 2, LOWEST_CAP)) if counted else None
        if "max_tokens" in sent and re.search(r"use \W?max_completion_tokens", said):
            self.cap_name = "max_completion_tokens"
            return f"renamed max_tokens to {self.cap_name}"
        if re.search(_OUT_OF_RANGE, said):
            numbers = [
                int(n) for n in re.findall(r"\d{3,7}", said.partition(": ")[2].replace(",", ""))
            ]
            if re.search(_CAP_NAMED, said) and (lower := [n for n in numbers if n < cap]):
                return self._lower_cap(max(lower))
            if "temperature" in said and sent.get("temperature", 0) > 1:
                self.hottest = 1
                return "lowered temperature to 1"
        # Open-weight Qwen3 must be told not to think. If that too was refused, it stays dropped.
        wanted = "enable_thinking" in said and "enable_thinking" not in sent
        if wanted and self.overrides.setdefault("enable_thinking", False) is False:
            return "set enable_thinking to false"
        # The longest first, since "stream_options needs stream" is about the former.
        for name in sorted(sent.keys() - _PRIVACY, key=len, reverse=True):
            spelling = _CAP_NAMED if name in _CAPS else re.escape(name).replace("_", "[_ .]")
            if re.search(rf"\b{spelling}(?:ing)?\b", said):
                self.overrides[name] = None
                return f"dropped {name}"
        return None

    def _more_room(self, settings: ModelSettings, cap: int) -> str | None:
        """A cap that the user has set stands."""
        users = settings.max_tokens or _extra(settings).keys() & _CAPS
        if users or not cap or cap >= min(self.highest_cap, HIGHEST_CAP):
            return None
        self.cap = max(self.cap, min(4 * cap, HIGHEST_CAP))
        return f"raised max_tokens to {min(self.cap, self.highest_cap)}"

    def _lower_cap(self, cap: int) -> str:
        self.highest_cap = min(self.highest_cap, cap)
        return f"lowered max_tokens to {cap}"


def _extra(settings: ModelSettings) -> Json:
    return settings.extra_body if isinstance(settings.extra_body, dict) else {}
