"""The stack of models that carries a turn's calls. Each has one job, and wraps the next."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import cast
from urllib.parse import urlsplit

from agents import Model, ModelResponse, ModelSettings
from opentelemetry.trace import SpanKind
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type

from wolfagents.models.adapting import Adaptations
from wolfagents.models.base import ModelWrapper, Request
from wolfagents.models.context import CallContext, CallFailed, Exchange
from wolfagents.models.cut_prompts import CutWatch
from wolfagents.models.drafts import OnDraft
from wolfagents.models.offline import POLICIES, OfflineModel
from wolfagents.models.outages import QUICK, Availability, jittered
from wolfagents.models.remote import AdaptingModel, RemoteModel
from wolfagents.models.repairing import repaired
from wolfagents.models.servers import Servers
from wolfagents.settings import Config, Route, destination
from wolfagents.telemetry import Tracer, our_attributes

TRIES = {"quick": 4, "timed_out": 2, "length": 2, "content_filter": 2}  # any other cause: 1
FIRST_PAUSE = 0.5  # seconds; it doubles with each quick failure
MakeModel = Callable[[CallContext], Model]


@dataclass
class GameModels:
    """What one game's seats share. What a server's refusals teach us ends with the game."""

    config: Config
    servers: Servers
    tracer: Tracer
    on_draft: OnDraft | None = None
    adaptations: dict[tuple[str, str], Adaptations] = field(default_factory=dict)


class RouteProvider:
    """The provider of one seat, or of its judge."""

    def __init__(self, models: GameModels, route: Route, own: MakeModel | None = None) -> None:
        """`own` makes the model that answers, for a route that names none."""
        self.route, self.timeout = route, route.timeout or models.config.timeout
        self.destination = to = destination(models.config, route)
        self.tracer, self.on_draft, self.server = (
            models.tracer,
            models.on_draft,
            models.servers.at(to),
        )
        self.availability = self.server.models.setdefault(to.model, Availability())
        # Round the model that answers, to inject faults.
        self.wrap: Callable[[Model, CallContext], Model] = lambda model, turn: model
        self._own, self._key, self._cuts = own, to.key(), CutWatch(self.server, to.model)
        self._learned = models.adaptations.setdefault((to.base_url, to.model), Adaptations())

    def model_for(self, turn: CallContext) -> Model:
        """From the inside out."""
        to = self.destination
        model: Model
        if to.base_url:
            model = RemoteModel(turn, self.server, to, self._key, self._learned, self.on_draft)
        else:
            model = self._own(turn) if self._own else OfflineModel(turn, POLICIES[to.model])
        model = RepairingModel(self.wrap(model, turn), turn)
        if to.base_url:
            model = AdaptingModel(model, turn, to, self._learned, self._cuts)
        return RetryingModel(TracedModel(model, turn, self), turn, self)

    def settings(self, temperature: float | None) -> ModelSettings:
        return ModelSettings(
            temperature=temperature,
            max_tokens=self.route.max_tokens,
            tool_choice="required",
            extra_body=self.route.parameters,
        )


@dataclass
class RetryingModel(ModelWrapper):
    """Tries a failed call again."""

    provider: RouteProvider

    async def respond(self, request: Request) -> ModelResponse:
        failures: Counter[str] = Counter()  # by kind, so that a 429 doesn't use up a timeout

        def used_up(state: RetryCallState) -> bool:
            if self.turn.exchange.adapted:
                return False  # each adaptation gives something up, so they can't go on for ever
            kind = "quick" if _failure(state).cause in QUICK else _failure(state).cause
            failures[kind] += 1
            if failures[kind] >= TRIES.get(kind, 1):
                return True
            self.turn.on_retry(_failure(state))
            return False

        def pause(state: RetryCallState) -> float:
            if (failure := _failure(state)).retry_after is not None:
                return failure.retry_after
            # Scaled down with a short timeout, so that all the tries fit in a turn.
            backoff = min(FIRST_PAUSE, self.provider.timeout / 8) * 2 ** failures["quick"]
            return jittered(backoff) if failure.cause in QUICK else 0

        retrying = AsyncRetrying(
            retry=retry_if_exception_type(CallFailed), stop=used_up, wait=pause, reraise=True
        )
        response: ModelResponse = await retrying(request.send_to, self.inner)
        self.provider.availability.answered()
        return response


@dataclass
class TracedModel(ModelWrapper):
    """Makes a `chat` span of each try, and ends one that stays silent."""

    provider: RouteProvider

    async def respond(self, request: Request) -> ModelResponse:
        turn, provider, to = self.turn, self.provider, self.provider.destination
        url = urlsplit(to.base_url)
        attributes = {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": to.provider_name,
            "gen_ai.request.model": to.model,
            "server.address": url.hostname,
            "server.port": url.port or {"http": 80, "https": 443}.get(url.scheme),
            **our_attributes(seat=turn.view.seat, call=len(turn.exchanges) + 1),
        }
        with provider.tracer.span(f"chat {to.model}", attributes, SpanKind.CLIENT) as span:
            turn.exchanges.append(exchange := Exchange(span))
            if not to.base_url:  # nothing goes on a wire, so show what an LLM would be sent
                parameters = {"temperature": request.model_settings.temperature}
                exchange.sending(request.as_chat({"model": to.model, **parameters}), parameters)
            try:
                async with provider.server.timing(turn, provider.timeout):
                    return await request.send_to(self.inner)
            except CallFailed as failure:
                span.set({"error.type": failure.cause, "wolfagents.detail": failure.detail or None})
                raise
            finally:
                exchange.finish()


class RepairingModel(ModelWrapper):
    """Unwraps a move that came in the wrong wrapping, so that it costs no second call."""

    async def respond(self, request: Request) -> ModelResponse:
        response, exchange = await request.send_to(self.inner), self.turn.exchange
        reply = repaired(response.output, used_ids={item.get("call_id") for item in request.input})
        exchange.output, exchange.thinking = reply.output, reply.thinking
        exchange.note(repairs=reply.repairs or None)
        if exchange.finish_reason in ("length", "content_filter") and not reply.whole:
            raise CallFailed(exchange.finish_reason)
        return replace(response, output=reply.output)


def _failure(state: RetryCallState) -> CallFailed:
    return cast(CallFailed, state.outcome and state.outcome.exception())
