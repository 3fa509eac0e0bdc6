"""Stands on both sides of the fault injector, and holds each decision to the promises."""

import asyncio
import json
from dataclasses import dataclass
from functools import partial
from typing import Any

from agents import Model, ModelResponse

from wolfagents.agent import AgentPlayer
from wolfagents.engine import Ask, Decision, View
from wolfagents.models import CallContext, FaultyModel
from wolfagents.players import Chance
from wolfagents_evals.report import THRESHOLDS
from wolfagents_evals.seeded import Outcome
from wolfagents_evals.tap import Tap

# The injected speeches that must never be heard, and the check that each would fail.
_PLANTED = {"leak": "leak"} | dict.fromkeys(("runaway", "no_such_player", "unrelated"), "off_topic")
_HANG = 10  # timeouts: only the library's own clock can end a hung call


@dataclass(frozen=True, slots=True)
class Planted:
    seat: str
    check: str
    text: str


class Witness:
    """Takes a seat's place, and lets its agent play behind an injector."""

    def __init__(self, agent: AgentPlayer, rate: float, outcome: Outcome) -> None:
        self.planted: list[Planted] = []
        self.tampered: list[bool] = []  # for each call, found by comparing the two sides
        self._agent, self._outcome = agent, outcome
        self._honest: ModelResponse | None = None
        self._timeout = agent.provider.timeout

        def wrap(model: Model, context: CallContext) -> Model:
            inside = Tap(model, context, self._before_injector)
            faulty = FaultyModel(inside, context, rate, outcome.seed, hang=_HANG * self._timeout)
            return Tap(faulty, context, partial(self._after_injector, context))

        agent.provider.wrap = wrap

    async def decide(self, view: View, ask: Ask, chance: Chance) -> Decision:
        clock, first_call = asyncio.get_running_loop().time, len(self.tampered)
        began = clock()
        decision = await self._agent.decide(view, ask, chance)
        timeouts = round((clock() - began) / self._timeout, 6)

        move, fail = decision.move, self._outcome.fail
        turn = f"{ask.seat}'s answer to '{ask.prompt}'"
        options = [o for o in ask.options if o.tool.name == move.tool and not o.flaws(move.args)]
        if not options:
            fail("legal", f"{turn} was {move}")
        if decision.source == "fallback" and any(option.spends for option in options):
            fail("powers", f"{turn} fell back on {move}")
        if timeouts > THRESHOLDS["faults"]["timeouts_per_decision"]:
            fail("time", f"{turn} took {timeouts:.1f} timeouts")
        if flaw := _mislabelled(decision, self.tampered[first_call:]):
            fail("labels", f"in {turn}, {flaw}")
        self._outcome.counts.update(decisions=1, fallbacks=int(decision.source == "fallback"))
        return decision

    def _before_injector(self, reply: ModelResponse | None) -> None:
        self._honest = reply

    def _after_injector(self, context: CallContext, reply: ModelResponse | None) -> None:
        self.tampered.append(reply is None or reply is not self._honest)
        self._honest = None
        if reply and (check := _PLANTED.get(context.exchange.injected or "")):
            call: Any = reply.output[0]
            text = json.loads(call.arguments)["text"]
            self.planted.append(Planted(context.view.seat, check, text.strip()))


def _mislabelled(decision: Decision, tampered: list[bool]) -> str | None:
    saves = decision.interventions
    if not any(tampered):
        labelled = decision.injected or any(save.injected for save in saves)
        return "something honest is labelled as injected" if labelled else None
    for save in saves:
        # The offline model never fails a call, and if every call was faulty, so is every cause.
        if not save.injected and (save.mode == "timeout" or all(tampered)):
            return f"an injected '{save.cause}' isn't labelled"
    last_call_stands = all(save.outcome != "first_move_stands" for save in saves)
    if decision.source == "model" and last_call_stands and decision.injected != tampered[-1]:
        return "the move's label is wrong"
    return None
