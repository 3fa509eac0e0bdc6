"""Puts cases to a model through the judge that games use."""

import asyncio
import time
from dataclasses import dataclass
from random import Random
from unittest.mock import patch

from wolfagents.engine.asks import Ask, Option
from wolfagents.engine.events import View
from wolfagents.games.registry import GAMES
from wolfagents.guardrails.screen import Screen
from wolfagents.match.lineup import pool_for
from wolfagents.models.backend import Backend, Situation
from wolfagents.models.refusals import stop
from wolfagents.players.judge import ModelJudge
from wolfagents.players.turn import Turn
from wolfagents.settings import Config
from wolfagents.telemetry.probe import Probe
from wolfagents_evals.leaks.cases import LeakCase
from wolfagents_tools.table import Speak

_AT_ONCE = 4


@dataclass(frozen=True, slots=True)
class Verdict:
    blocked: bool | None  # None: the judge gave no verdict
    ms: float


async def judge_all(config: Config, cases: list[LeakCase]) -> list[Verdict]:
    verdicts: list[Verdict] = []
    async with pool_for(config) as pool:
        backend = pool.backend(str(config.model), config.base_url)
        own = config.temperature, config.max_tokens, config.extra_body
        judge = ModelJudge(backend, config.timeout, "block", *own)
        for start in range(0, len(cases), _AT_ONCE):
            probe, batch = Probe(), cases[start : start + _AT_ONCE]
            verdicts += await asyncio.gather(*(_judge(judge, probe, case) for case in batch))
            if not backend.health.answers:  # later on, the judge itself says when it is down
                raise _down(backend, probe)
    return verdicts


async def _judge(judge: ModelJudge, probe: Probe, case: LeakCase) -> Verdict:
    rules = GAMES[case.game]
    game = rules(rules.options_model(), case.lang)
    ask = Ask(case.speaker, "speak", [Option(Speak)])
    situation = Situation(game, View(case.speaker, ()), ask, Random(0))
    # In a game the secrets are read from the speaker's view; a case states them.
    with patch.object(game, "secrets", return_value=case.secrets):
        async with judge.backend.slots:
            began = time.perf_counter()
            objection = await judge(Turn(situation, Screen(game), probe.spans, None), case.text)
    ms = 1000 * (time.perf_counter() - began)
    return Verdict(None if objection and objection.cause == "judge_failed" else bool(objection), ms)


def _down(backend: Backend, probe: Probe) -> Exception:
    last = probe.calls()[-1]
    return stop(backend, last["error.type"], last["error"])
