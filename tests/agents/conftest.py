import asyncio
from dataclasses import dataclass
from functools import partial

import pytest
from tables import Village

from wolfagents.agent import AgentPlayer, Guards, Judge
from wolfagents.engine import Decision
from wolfagents.models import GameModels, RouteProvider
from wolfagents.servers import Servers
from wolfagents.settings import Config, resolve_route
from wolfagents.telemetry import Tracer


@dataclass
class Played:
    decision: Decision
    spans: list

    @property
    def saves(self):
        return [(save.cause, save.outcome) for save in self.decision.interventions]

    def attribute(self, name):
        return [span.attributes[name] for span in self.spans if name in span.attributes]


@pytest.fixture
def turn(llm):
    """Plays one seat's turn over HTTP. By default it is P1's vote, with P5 dead."""

    def play(*script, table=None, seat=None, model="m", judge=None, times=1, **settings):
        llm.script[:] = script
        table = table or Village().night("P5").until("vote")
        ask = next(ask for ask in table.asks if seat in (None, ask.seat))
        if "/" in model:
            settings["providers"] = {model.partition("/")[0]: {"base_url": llm.url}}
        else:
            settings["base_url"] = llm.url
        config = Config.load(**{"model": model, "timeout": 4, "max_tokens": 500} | settings)
        kept = {}
        tracer = Tracer(lambda span: kept.setdefault(span.id, span))

        async def decide():
            async with Servers() as servers:
                provider = partial(
                    RouteProvider, GameModels(config, servers, tracer), resolve_route(config)
                )
                judging = judge and Judge(provider(), table.game.texts, blocks=judge == "block")
                player = AgentPlayer(provider(), Guards(table.game, judge=judging))
                chance = partial(table.chance, ask.seat)
                return [
                    await player.decide(table.view(ask.seat), ask, chance) for _ in range(times)
                ]

        decision = asyncio.run(decide())[-1]
        assert ask.allows(decision.move)
        return Played(decision, list(kept.values()))

    return play
