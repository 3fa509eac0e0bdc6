"""The stack of models that carries a turn's calls, from the outside in.

Each is an SDK `Model` with one job. Its `respond` is the SDK's `get_response`, with the arguments
in one `Request`, and `request.send_to(self.inner)` passes the call on.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import cast

from agents import Model, ModelResponse, ModelSettings
from opentelemetry.trace import SpanKind
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type

from wolfagents.models.adapting import Adaptations
from wolfagents.models.base import ModelWrapper, Request
from wolfagents.models.context import CallContext, Exchange
from wolfagents.models.cut_prompts import CutWatch
from wolfagents.models.offline import POLICIES, OfflineModel
from wolfagents.models.remote import RemoteModel
from wolfagents.models.repairing import repaired
from wolfagents.servers import CallFailed, OnDraft, Server, Servers
from wolfagents.servers.outages import QUICK, Availability, jittered
from wolfagents.settings import Config, Destination, Provider, Route, destination
from wolfagents.telemetry import Tracer, chat, our_attributes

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
        self.server, self.on_draft = models.servers.at(to), models.on_draft
        self.availability = self.server.models.setdefault(to.model, Availability())
        # Round the model that answers. With `faults` on, it is a `FaultyModel`.
        self.wrap: Callable[[Model, CallContext], Model] = lambda model, context: model
        self.tracer, self._own, self._key = models.tracer, own, to.key()
        self._learned = models.adaptations.setdefault((to.base_url, to.model), Adaptations())
        self._cuts = CutWatch(self.server, to.model)

    def model_for(self, context: CallContext) -> Model:
        to = self.destination
        model: Model
        if to.base_url:
            model = RemoteModel(context, self.server, to, self._key, self._learned, self.on_draft)
        else:
            model = self._own(context) if self._own else OfflineModel(context, POLICIES[to.model])
        model = RepairingModel(self.wrap(model, context), context)
        if to.base_url:
            model = AdaptingModel(model, context, to.provider, self._learned, self._cuts)
        model = TimedModel(model, context, self.timeout, self.server)
        model = TracedModel(model, context, self.tracer, to)
        return RetryingModel(model, context, self.timeout, self.availability)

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

    timeout: float
    availability: Availability

    async def respond(self, request: Request) -> ModelResponse:
        failures: Counter[str] = Counter()  # by kind, so that a 429 doesn't use up a timeout

        def used_up(state: RetryCallState) -> bool:
            if self.context.exchange.adapted:
                return False  # each adaptation gives something up, so they can't go on for ever
            kind = "quick" if _failure(state).cause in QUICK else _failure(state).cause
            failures[kind] += 1
            if failures[kind] >= TRIES.get(kind, 1):
                return True
            self.context.on_retry(_failure(state))
            return False

        def pause(state: RetryCallState) -> float:
            if (failure := _failure(state)).retry_after is not None:
                return failure.retry_after
            # Scaled down with a short timeout, so that all the tries fit in a turn.
            backoff = min(FIRST_PAUSE, self.timeout / 8) * 2 ** failures["quick"]
            return jittered(backoff) if failure.cause in QUICK else 0

        retrying = AsyncRetrying(
            retry=retry_if_exception_type(CallFailed), stop=used_up, wait=pause, reraise=True
        )
        response: ModelResponse = await retrying(request.send_to, self.inner)
        self.availability.answered()
        return response


@dataclass
class TracedModel(ModelWrapper):
    """Makes a `chat` span of each try."""

    tracer: Tracer
    to: Destination

    async def respond(self, request: Request) -> ModelResponse:
        context, to = self.context, self.to
        attributes = chat.call_attributes(to, context.view.seat, len(context.exchanges) + 1)
        with self.tracer.span(f"chat {to.model}", attributes, SpanKind.CLIENT) as span:
            context.exchanges.append(exchange := Exchange(span))
            if not to.base_url:  # nothing goes on a wire, so show what an LLM would be sent
                parameters = {"model": to.model, "temperature": request.model_settings.temperature}
                span.set(chat.request_attributes(request.as_chat(parameters), parameters))
            try:
                return await request.send_to(self.inner)
            except CallFailed as failure:
                span.set({"error.type": failure.cause, "wolfagents.detail": failure.detail or None})
                raise
            finally:
                span.set(our_attributes(adapted=exchange.adapted, injected=exchange.injected))
                span.set({f"gen_ai.usage.{name}": n for name, n in exchange.usage.items()})
                if exchange.output:
                    finish = exchange.finish_reason or "stop"
                    span.set(chat.reply_attributes(exchange.output, exchange.thinking, finish))


@dataclass
class TimedModel(ModelWrapper):
    """Ends a call that stays silent."""

    timeout: float
    server: Server

    async def respond(self, request: Request) -> ModelResponse:
        async with self.server.timing(self.context.exchange, self.context.deadline, self.timeout):
            return await request.send_to(self.inner)


@dataclass
class AdaptingModel(ModelWrapper):
    """Sends the parameters that this server takes, and learns from a call that it didn't."""

    provider: Provider
    learned: Adaptations
    cuts: CutWatch

    async def respond(self, request: Request) -> ModelResponse:
        learned, provider = self.learned, self.provider
        sent, responses_api = learned.parameters(request, provider), learned.responses_api
        # `sent` holds every setting as this server spells it, and `stream: true`.
        adapted = replace(request, model_settings=ModelSettings(extra_body=sent))
        try:
            response = await adapted.send_to(self.inner)
        except CallFailed as failure:
            change = learned.learn(failure, request.model_settings, sent, responses_api)
            if learned.parameters(request, provider) != sent:  # or it would go round for ever
                self.context.exchange.adapted = change
            raise
        if provider.local:
            await self.cuts.check(request, self.context.exchange)
        return response


class RepairingModel(ModelWrapper):
    """Unwraps a move that came in the wrong wrapping, so that it costs no second call."""

    async def respond(self, request: Request) -> ModelResponse:
        response, exchange = await request.send_to(self.inner), self.context.exchange
        reply = repaired(response.output, used_ids={item.get("call_id") for item in request.input})
        exchange.output, exchange.thinking = reply.output, reply.thinking
        exchange.span.set(our_attributes(repairs=reply.repairs or None))
        if exchange.finish_reason in ("length", "content_filter") and not reply.whole:
            raise CallFailed(exchange.finish_reason)
        return replace(response, output=reply.output)


def _failure(state: RetryCallState) -> CallFailed:
    return cast(CallFailed, state.outcome and state.outcome.exception())
