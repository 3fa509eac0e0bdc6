"""Changes a request to suit the server that refused it. That costs the model no attempt."""

import hashlib
import math
import re
from dataclasses import dataclass, field, replace

from agents import ModelResponse, ModelSettings

from wolfagents.models.base import CallFailed, Json, ModelWrapper, Request
from wolfagents.models.context import current
from wolfagents.settings import Destination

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


@dataclass
class AdaptingModel(ModelWrapper):
    to: Destination
    learned: Adaptations

    async def respond(self, request: Request) -> ModelResponse:
        exchange, responses_api = current().exchange, self.learned.responses_api
        exchange.parameters = sent = self._parameters(request)
        try:
            settings = ModelSettings(extra_body=sent)
            return await replace(request, model_settings=settings).send_to(self.inner)
        except CallFailed as failure:
            change = None
            if failure.cause == "length":
                change = self._more_room(request.model_settings, sent)
            elif failure.cause in ("refused", "too_long", "model", "tools"):
                change = self._learn(failure, sent, responses_api)
            if self._parameters(request) != sent:  # or the same request would go round for ever
                exchange.adapted = change
            raise

    def _parameters(self, request: Request) -> Json:
        settings, provider, learned = request.model_settings, self.to.provider, self.learned
        temperature = settings.temperature
        sent: Json = {
            "tool_choice": settings.tool_choice,
            "temperature": temperature and min(temperature, learned.hottest),
            "stream": True,  # so that a slow reply can be told from a silent server
            "stream_options": {"include_usage": True},
        }
        if provider.cache_key:
            instructions = str(request.system_instructions).encode()
            sent["prompt_cache_key"] = hashlib.sha256(instructions).hexdigest()[:32]
        sent |= (provider.extra_body or {}) | _extra(settings) | learned.overrides
        own = {name: sent.pop(name) for name in _CAPS if name in sent}
        cap = next(iter(own.values()), settings.max_tokens or learned.cap)
        name = learned.cap_name or next(iter(own), provider.max_tokens_name or "max_tokens")
        if learned.responses_api:
            name, sent = "max_output_tokens", {"store": False} | sent | {"stream_options": None}
            if effort := sent.pop("reasoning_effort", None):
                sent.setdefault("reasoning", {"effort": effort})
        sent[name] = min(cap, learned.highest_cap) if isinstance(cap, int) else cap
        sent |= {name: None} if name in learned.overrides else {}
        if not sent["stream"]:
            sent["stream"] = sent["stream_options"] = None
        return {name: value for name, value in sent.items() if value is not None}

    def _more_room(self, settings: ModelSettings, sent: Json) -> str | None:
        """A cap that the user has set stands."""
        cap, learned = _cap(sent), self.learned
        users = settings.max_tokens or _extra(settings).keys() & _CAPS
        if users or not cap or cap >= min(learned.highest_cap, HIGHEST_CAP):
            return None
        learned.cap = max(learned.cap, min(4 * cap, HIGHEST_CAP))
        return f"raised max_tokens to {min(learned.cap, learned.highest_cap)}"

    def _learn(self, failure: CallFailed, sent: Json, responses_api: bool) -> str | None:
        learned, said, cap = self.learned, failure.detail.lower(), _cap(sent)
        if not responses_api and re.search("v1/responses|responses api", said):
            learned.responses_api = True
            return "moved to the Responses API"
        if failure.cause == "too_long":
            counted = cap > LOWEST_CAP and re.search(_CAP_COUNTED, said)
            return self._lower_cap(max(cap // 2, LOWEST_CAP)) if counted else None
        if "max_tokens" in sent and re.search(r"use \W?max_completion_tokens", said):
            learned.cap_name = "max_completion_tokens"
            return f"renamed max_tokens to {learned.cap_name}"
        if re.search(_OUT_OF_RANGE, said):
            numbers = [
                int(n) for n in re.findall(r"\d{3,7}", said.partition(": ")[2].replace(",", ""))
            ]
            if re.search(_CAP_NAMED, said) and (lower := [n for n in numbers if n < cap]):
                return self._lower_cap(max(lower))
            if "temperature" in said and sent.get("temperature", 0) > 1:
                learned.hottest = 1
                return "lowered temperature to 1"
        # Open-weight Qwen3 must be told not to think. If that too was refused, it stays dropped.
        wanted = "enable_thinking" in said and "enable_thinking" not in sent
        if wanted and learned.overrides.setdefault("enable_thinking", False) is False:
            return "set enable_thinking to false"
        # The longest first, since "stream_options needs stream" is about the former.
        for name in sorted(sent.keys() - _PRIVACY, key=len, reverse=True):
            spelling = _CAP_NAMED if name in _CAPS else re.escape(name).replace("_", "[_ .]")
            if re.search(rf"\b{spelling}(?:ing)?\b", said):
                learned.overrides[name] = None
                return f"dropped {name}"
        return None

    def _lower_cap(self, cap: int) -> str:
        self.learned.highest_cap = min(self.learned.highest_cap, cap)
        return f"lowered max_tokens to {cap}"


def _extra(settings: ModelSettings) -> Json:
    return settings.extra_body if isinstance(settings.extra_body, dict) else {}


def _cap(sent: Json) -> int:
    return next((sent[name] for name in _CAPS if isinstance(sent.get(name), int)), 0)
