import asyncio
from dataclasses import dataclass
from functools import partial

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from tables import Village

from wolfagents.engine.decisions import Decision
from wolfagents.guardrails.screen import Screen
from wolfagents.models.pool import Pool
from wolfagents.players.agent import AgentPlayer
from wolfagents.players.judge import ModelJudge
from wolfagents.telemetry.spans import Spans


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

    def play(
        *script, table=None, seat=None, model="m", timeout=2.0, judge=None, times=1, max_tokens=500
    ):
        llm.script[:] = script
        table = table or Village().night("P5").until("vote")
        ask = next(ask for ask in table.asks if seat in (None, ask.seat))
        exporter, provider = InMemorySpanExporter(), TracerProvider(shutdown_on_exit=False)
        provider.add_span_processor(SimpleSpanProcessor(exporter))
        spans = Spans(provider.get_tracer("test"))
        hosted = model.partition("/")[0] if "/" in model else None

        async def decide():
            async with Pool({hosted: {"base_url": llm.url}}) as pool:
                backend = pool.backend(model, None if hosted else llm.url)
                player = AgentPlayer(
                    backend, Screen(table.game), spans, timeout, max_tokens=max_tokens
                )
                player.judge = judge and ModelJudge(backend, timeout, judge)
                chance = partial(table.chance, ask.seat)
                return [
                    await player.decide(table.view(ask.seat), ask, chance) for _ in range(times)
                ]

        decision = asyncio.run(decide())[-1]
        spans.release({}, "")
        assert ask.allows(decision.move)
        return Played(decision, exporter.get_finished_spans())

    return play
