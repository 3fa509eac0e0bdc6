"""The two built-in models. Neither is an LLM: they read the seat's typed view, not the prompt."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from agents import ModelResponse

from wolfagents.engine import Ask, Decision, Game, Plan, View
from wolfagents.models.base import Request, WholeReplyModel, call_item, reply_of
from wolfagents.models.context import CallContext

TEXTS = Path(__file__).with_name("texts")
Policy = Callable[[Game[Any], View, Ask, Random], Plan]


def _by_the_games_reasoner(game: Game[Any], view: View, ask: Ask, rng: Random) -> Plan:
    return game.offline(view, ask, rng)


def _at_random(game: Game[Any], view: View, ask: Ask, rng: Random) -> Plan:
    """Uniformly among the legal moves: the baseline that any model should beat."""
    texts, move = game.texts.over(TEXTS), ask.random_move(rng)
    move.args.update(dict.fromkeys(ask.tools[move.tool].words, texts("random.speech")))
    return Plan(move, texts("random.reasoning"), 0.5)


POLICIES: dict[str, Policy] = {"offline": _by_the_games_reasoner, "random": _at_random}


@dataclass
class OfflineModel(WholeReplyModel):
    context: CallContext
    policy: Policy

    async def respond(self, request: Request) -> ModelResponse:
        context = self.context
        plan = self.policy(context.game, context.view, context.ask, context.rng)
        notes = plan.reasoning, round(plan.confidence, 2), plan.beliefs
        calls = Decision(context.view.seat, plan.move, "model", *notes, agenda=plan.agenda).calls()
        if plan.query and len(context.exchanges) == 1:
            calls = (plan.query,)
        return reply_of(*(call_item(c.tool, c.args, f"call{n:05}") for n, c in enumerate(calls)))
