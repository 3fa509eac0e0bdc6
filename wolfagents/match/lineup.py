"""Puts a player in each seat."""

from contextlib import nullcontext
from typing import Any

from wolfagents.engine.events import Seat
from wolfagents.engine.game import Game
from wolfagents.guardrails.screen import Screen
from wolfagents.match.seating import layered
from wolfagents.models.backend import Backend
from wolfagents.models.faults import Faulty
from wolfagents.models.pool import Pool
from wolfagents.players.agent import AgentPlayer
from wolfagents.players.human import HumanPlayer
from wolfagents.players.judge import ModelJudge
from wolfagents.players.player import Player
from wolfagents.settings import Config, Route
from wolfagents.store.rows import Setup
from wolfagents.telemetry.spans import Spans


def pool_for(config: Config) -> Pool:
    return Pool({name: given.model_dump() for name, given in config.providers.items()})


def lineup(
    setup: Setup, game: Game[Any], spans: Spans, pool: Pool, waits_out_outages: bool
) -> dict[Seat, Player]:
    config = setup.config
    screen = Screen(game, config.leak_guard, config.speech_guard)

    def judge_of(speaker: Backend) -> ModelJudge | None:
        if not config.judge:
            return None
        route = layered(config.model_copy(update={"temperature": None}), config.judge)
        backend = pool.backend(str(route.model), route.base_url)
        return ModelJudge(
            backend,
            config.timeout,
            config.judge_failure,
            route.temperature,
            route.max_tokens,
            route.extra_body,
            nullcontext() if backend.slots is speaker.slots else backend.slots,
        )

    def player(route: Route | None) -> Player:
        if route is None:
            return HumanPlayer(game, spans, config.human_timeout)
        backend = pool.backend(str(route.model), route.base_url)
        return AgentPlayer(
            Faulty(backend, config.faults, setup.seed) if config.faults else backend,
            screen,
            spans,
            config.timeout,
            route.temperature,
            route.max_tokens,
            route.extra_body or {},
            judge_of(backend),
            waits_out_outages,
        )

    return {seat: player(plan.route) for seat, plan in setup.seats.items()}
