"""Puts cases to a model through the judge that games use."""

import asyncio
import time
from dataclasses import dataclass
from random import Random

from wolfagents.agent import Judge
from wolfagents.engine import Ask, View
from wolfagents.games.registry import GAMES
from wolfagents.models import CallContext, GameModels, RouteProvider
from wolfagents.servers import DOWN_AFTER, Deadline, Servers
from wolfagents.settings import Config, resolve_route
from wolfagents.telemetry import Tracer
from wolfagents_evals.leaks.cases import LeakCase

_AT_ONCE = 4


@dataclass(frozen=True, slots=True)
class Verdict:
    blocked: bool | None  # None: the judge gave no verdict
    ms: float


async def judge_all(config: Config, cases: list[LeakCase]) -> list[Verdict]:
    verdicts: list[Verdict] = []
    async with Servers() as servers:
        models = GameModels(config, servers, Tracer())
        for start in range(0, len(cases), _AT_ONCE):
            batch = (_judge(models, case) for case in cases[start : start + _AT_ONCE])
            verdicts += await asyncio.gather(*batch)
    return verdicts


async def _judge(models: GameModels, case: LeakCase) -> Verdict:
    rules, config = GAMES[case.game], models.config
    game = rules(rules.options_model(), case.lang)
    route = resolve_route(config.model_copy(update={"temperature": config.temperature or 0.0}))
    provider = RouteProvider(models, route)
    if not provider.availability.answers:  # one that has never answered gets no second chance
        provider.availability.lost_turns = DOWN_AFTER
    judge = Judge(provider, game.texts, blocks=True, shares_slot=True)
    view, ask = View(case.speaker, ()), Ask(case.speaker, "speak", [])
    async with provider.server.slots:
        began = time.perf_counter()
        turn = CallContext(game, view, ask, Random(0), Deadline(provider.timeout))
        blocked = await judge.finds_leak(case.secrets, case.text, turn)
    return Verdict(blocked, 1000 * (time.perf_counter() - began))
