"""Puts the first turns of a real game to a model, and keeps what happened."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Any

import aiohttp

from wolfagents.engine.asks import Ask
from wolfagents.engine.decisions import Decision
from wolfagents.engine.events import View
from wolfagents.engine.game import Game
from wolfagents.engine.table import Table
from wolfagents.guardrails.screen import Screen
from wolfagents.models.backend import Backend
from wolfagents.models.http import Endpoint
from wolfagents.models.pool import Pool
from wolfagents.models.providers import CUSTOM
from wolfagents.models.refusals import stop
from wolfagents.players.agent import AgentPlayer
from wolfagents.settings import Config, Route
from wolfagents.telemetry.probe import Probe

TURNS = 4
_PS_TIMEOUT = aiohttp.ClientTimeout(total=3)


@dataclass(frozen=True, slots=True)
class Visit:
    backend: Backend
    timeout: float
    turns: list[tuple[Ask, Decision]]
    calls: list[dict[str, Any]]  # as `Probe.calls` gives them
    context_length: int | None  # as Ollama reports it


async def visit(config: Config, route: Route, pool: Pool) -> Visit:
    game, probe = Config.load(lang=config.lang).rules(), Probe()
    backend = pool.backend(str(route.model), route.base_url)
    own = route.temperature, route.max_tokens, route.extra_body or {}
    player = AgentPlayer(backend, Screen(game), probe.spans, config.timeout, *own)
    turns = []
    for view, ask in _seers_turns(game):
        turns.append((ask, await player.decide(view, ask, Random)))
        calls = probe.calls()
        # A game would wait for three silent turns; here the first says enough.
        if not any("gen_ai.output.messages" in call for call in calls):
            raise stop(backend, calls[-1]["error.type"], calls[-1]["error"])
    return Visit(backend, config.timeout, turns, calls, await _context_length(backend))


def _seers_turns(game: Game[Any]) -> list[tuple[View, Ask]]:
    """A check, a speech, a vote and one more, all from one seat, so that a cache can show."""
    for seed in count():
        table, turns = Table(game, seed), []
        while table.asks:
            batch = {}
            for ask in table.asks:
                view = table.view(ask.seat)
                plan = game.offline(view, ask, table.chance(ask.seat, "model"))
                batch[ask.seat] = Decision(ask.seat, plan.move, "edited")
                if view.role == "seer" and not ask.forced:
                    turns.append((view, ask))
            table.apply(batch)
        if len(turns) >= TURNS:
            break
    return turns[:TURNS]


async def _context_length(backend: Backend) -> int | None:
    """Ollama lists its loaded models beside its API. Any other server just doesn't answer this."""
    if not isinstance(backend, Endpoint) or backend.provider not in ("ollama", CUSTOM):
        return None
    url = f"{backend.base_url.removesuffix('/v1')}/api/ps"
    names = {backend.model.lower(), f"{backend.model.lower()}:latest"}
    unreadable = ValueError, LookupError, TypeError, AttributeError
    with suppress(aiohttp.ClientError, TimeoutError, *unreadable):
        async with backend.session().get(url, timeout=_PS_TIMEOUT, proxy=backend.proxy) as reply:
            loaded = await reply.json(content_type=None)
        for model in loaded["models"]:
            if model["name"].lower() in names:
                return int(model["context_length"])
    return None
