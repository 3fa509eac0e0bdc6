"""Plays a plot through the real match, and keeps what one seat's model is sent."""

from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from unittest.mock import patch

from agents import Model

from wolfagents.agent import AgentPlayer
from wolfagents.engine import (
    Agenda,
    Ask,
    Decision,
    Event,
    Intervention,
    Move,
    Plan,
    Seat,
    Source,
    View,
)
from wolfagents.match.runner import Match
from wolfagents.match.seating import create
from wolfagents.models import CallContext, FaultyModel, OfflineModel
from wolfagents.players import Chance
from wolfagents.servers import Servers
from wolfagents.settings import Config
from wolfagents.store import Store
from wolfagents.testing.sandbox import on_virtual_clock
from wolfagents.testing.twins import Plot
from wolfagents_evals.isolation.hostile import hostile_words
from wolfagents_evals.tap import Tap

_OWN_FAULTS = 0.15  # so that rejections and retries are compared too
_OTHERS_FAULTS, _OTHERS_REAL = 0.5, 0.08  # few of the others' turns are worth a run of the SDK
_LOOKS_UP = 0.1
_SOURCES: tuple[Source, ...] = ("model", "model", "fallback", "human")


class _Curtain(Exception):
    """The watched seat has had its last turn."""


@dataclass
class _Actor:
    """Makes a seat's plotted moves, with private notes that depend on `salt` alone."""

    agent: AgentPlayer
    lines: dict[Seat, Plan]  # what the scripted model answers for each seat
    moves: list[Move]
    salt: str
    share_real: float  # of its turns, how many go through its agent

    async def decide(self, view: View, ask: Ask, chance: Chance) -> Decision:
        salt = f"{self.salt}/{len(self.moves)}"
        rng, move = Random(salt), self.moves.pop(0)
        reasoning = (
            f"Note {rng.randrange(10**6)}. {hostile_words(self.agent.guards.game.texts, rng)}"
        )
        beliefs = {seat: rng.randrange(100) / 100 for seat in view.cards} if ask.beliefs else None
        agenda = Agenda(f"Goal {rng.randrange(10**6)}.", (reasoning[:300],)) if ask.plans else None
        query = Move("review_votes", {}) if ask.beliefs and rng.random() < _LOOKS_UP else None
        plan = Plan(move, reasoning, rng.uniform(0.4, 1), beliefs, agenda, query)
        if rng.random() < self.share_real:
            self.lines[ask.seat] = plan
            made = await self.agent.decide(view, ask, lambda purpose: Random(f"{salt}/{purpose}"))
            return replace(made, move=move)  # the plot holds, whatever the guardrails made of it
        draft = Intervention("leak", "scaffolding", "asked_again", ask.seat, draft=reasoning)
        decision = Decision(ask.seat, move, rng.choice(_SOURCES), reasoning, plan.confidence)
        drafts = [draft] * rng.randrange(3)
        return replace(decision, beliefs=beliefs, agenda=agenda, interventions=drafts)


def requests_of(store: Store, config: Config, plot: Plot, seat: Seat, salt: str) -> list[str]:
    """The watched seat's requests, encoded for the wire. `salt` varies the others' notes."""
    sent: list[str] = []

    lines: dict[Seat, Plan] = {}

    def scripted(context: CallContext, faults: float, seed: int) -> Model:
        model = OfflineModel(context, lambda game, view, ask, rng: lines[view.seat])
        return FaultyModel(model, context, faults, seed)

    def watched(_: Model, context: CallContext) -> Model:
        def keep(reply: object) -> None:
            sent.append(context.exchange.span.attributes["wolfagents.request"])

        return Tap(scripted(context, _OWN_FAULTS, seed=0), context, keep)

    async def stop_in_time(news: list[Event]) -> None:
        if not actors[seat].moves:
            raise _Curtain

    rules = type(config.rules())
    deal = rules.deal
    # The real deal is still drawn, so that later draws from the same stream are the plot's.
    with patch.object(rules, "deal", lambda game, rng: deal(game, rng) | plot.roles):
        match = Match(
            store, create(store, config.model_copy(update={"seed": plot.seed})), Servers()
        )
        actors = {}
        for other, agent in match.players.items():
            assert isinstance(agent, AgentPlayer)
            if other == seat:
                agent.provider.wrap = watched
                actors[seat] = _Actor(agent, lines, plot.turns(seat), str(config.seed), 1)
            else:
                agent.provider.wrap = lambda _, context: scripted(
                    context, _OTHERS_FAULTS, plot.seed
                )
                own_salt = f"{config.seed}/{salt}/{other}"
                actors[other] = _Actor(agent, lines, plot.turns(other), own_salt, _OTHERS_REAL)
        match.players.update(actors)
        with suppress(_Curtain):
            on_virtual_clock(match.run(pace=stop_in_time))
    return sent
