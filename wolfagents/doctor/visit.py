"""Puts the first turns of a real game to a model, and keeps what happened."""

from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Any

from wolfagents.agent import AgentPlayer, Guards
from wolfagents.engine import Ask, Decision, Game, Table, View
from wolfagents.models import GameModels, RouteProvider
from wolfagents.players.own_model import own_model
from wolfagents.servers import CallFailed, Servers
from wolfagents.servers.outages import Availability, stop
from wolfagents.settings import Config, Destination, Route
from wolfagents.telemetry import Span, Tracer

TURNS = 4


@dataclass(frozen=True, slots=True)
class Visit:
    to: Destination
    timeout: float
    turns: list[tuple[Ask, Decision]]
    calls: list[dict[str, Any]]  # each call's span attributes, and its `seconds`
    context_length: int | None  # as Ollama reports it


async def visit(config: Config, route: Route, servers: Servers) -> Visit:
    game, spans = Config.load(lang=config.lang).rules(), dict[str, Span]()
    tracer = Tracer(lambda span: spans.setdefault(span.id, span))
    provider = RouteProvider(GameModels(config, servers, tracer), route, own_model(route))
    player, to = AgentPlayer(provider, Guards(game)), provider.destination
    turns = []
    for view, ask in _one_seats_turns(game):
        provider.availability = Availability()  # every turn is tried, however the last one went
        turns.append((ask, await player.decide(view, ask, Random)))
        calls: list[dict[str, Any]] = [
            span.attributes | {"seconds": ((span.end_ns or 0) - span.start_ns) / 1e9}
            for span in spans.values()
            if span.name.startswith("chat ")
        ]
        # A game would wait for three silent turns; here the first says enough.
        if not any("gen_ai.output.messages" in call for call in calls):
            raise stop(
                to, CallFailed(calls[-1]["error.type"], calls[-1].get("wolfagents.detail", ""))
            )
    length = await provider.server.context_length(to.model) if to.provider.local else None
    return Visit(to, provider.timeout, turns, calls, length)


def _one_seats_turns(game: Game[Any]) -> list[tuple[View, Ask]]:
    """A secret move, a speech, a vote and one more, from one seat so that a cache can show."""
    for seed in count():
        table, turns = Table(game, seed), []
        seat = next(ask.seat for ask in table.asks if not ask.options[0].tool.words)
        while table.asks:
            batch = {}
            for ask in table.asks:
                view = table.view(ask.seat)
                plan = game.offline(view, ask, table.chance(ask.seat, "model"))
                notes = plan.reasoning, round(plan.confidence, 2), plan.beliefs
                batch[ask.seat] = Decision(ask.seat, plan.move, "edited", *notes)
                if ask.seat == seat and not ask.forced:
                    turns.append((view, ask))
            table.apply(batch)
        if len(turns) >= TURNS:
            break
    return turns[:TURNS]
