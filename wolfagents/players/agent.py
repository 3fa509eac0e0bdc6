"""A seat played by a model: one turn, from prompt to decision."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from agents import Agent, ModelSettings, TResponseInputItem

from wolfagents.engine.asks import Ask
from wolfagents.engine.decisions import Decision
from wolfagents.engine.events import View
from wolfagents.guardrails.screen import Screen
from wolfagents.models.backend import Backend, CallFailed, Situation
from wolfagents.models.chat import ChatModel
from wolfagents.models.retries import pause_to_ask_again, watching
from wolfagents.players import sdk
from wolfagents.players.player import Chance
from wolfagents.players.prompt import Transcript
from wolfagents.players.turn import Judge, OutOfAttempts, StartOver, Turn
from wolfagents.telemetry.spans import Spans

TIMEOUTS_PER_TURN = 4


@dataclass
class AgentPlayer:
    backend: Backend
    screen: Screen
    spans: Spans
    timeout: float
    temperature: float | None = None  # None: the role's own
    max_tokens: int | None = None
    extra_body: dict[str, Any] = field(default_factory=dict)
    judge: Judge | None = None
    waits_out_outages: bool = False  # sits out an endpoint's trouble, where others would fall back

    def __post_init__(self) -> None:
        self._game = self.screen.game
        self._transcript = Transcript(self._game.texts)
        self._agent: Agent[Turn] | None = None

    async def decide(self, view: View, ask: Ask, chance: Chance) -> Decision:
        situation = Situation(self._game, view, ask, chance("model"))
        turn = Turn(situation, self.screen, self.spans, self.judge)
        model = ChatModel(
            self.backend,
            situation,
            self.spans.tracer,
            self.timeout,
            on_retry=lambda failure: turn.call_failed(failure, "retried"),
        )
        await self._ask(turn, model)
        turn.end_reply()
        decision = turn.decision(fallback=lambda: ask.fallback(chance("fallback")))
        decision.model, decision.model_calls = self.backend.label, model.calls + turn.judge_calls
        decision.thinking = "\n\n".join(a.thinking for a in model.answers if a.thinking)
        self._transcript.spell_out |= any(i.mode == "illegal" for i in decision.interventions)
        return decision

    async def _ask(self, turn: Turn, model: ChatModel) -> None:
        for times in count():
            try:
                # The wait for a slot is the provider's limit at work, so it precedes the clock.
                async with self.backend.slots:
                    with watching(self.backend, turn.situation), suppress(OutOfAttempts):
                        await self._in_time(turn, model)
                return
            except CallFailed as failure:
                turn.end_reply()
                pause = pause_to_ask_again(self.backend, failure, times)
                if pause is None or not self.waits_out_outages:
                    turn.call_failed(failure)
                    return
                turn.call_failed(failure, "asked_again")
                await asyncio.sleep(pause)

    async def _in_time(self, turn: Turn, model: ChatModel) -> None:
        try:
            async with asyncio.timeout(TIMEOUTS_PER_TURN * self.timeout):
                while True:
                    try:
                        return await self._converse(turn, model)
                    except StartOver:
                        continue
                    except CallFailed as failure:
                        if not self._transcript.shorten(failure.cause):
                            raise
                        turn.call_failed(failure, "shortened")
        except TimeoutError:
            raise CallFailed("out_of_time") from model.last_failure

    async def _converse(self, turn: Turn, model: ChatModel) -> None:
        """One run of the SDK, in which rejected calls are answered and tried again."""
        self._agent = self._agent or sdk.build_agent(self._game, turn.view)
        self._agent.model_settings = self._settings(turn)
        asked = self._transcript.prompt(turn.view, turn.ask, turn.last_objection)
        items: list[TResponseInputItem] = [{"role": "user", "content": asked}]
        while True:
            run = await sdk.run(self._agent, items, turn, model)
            self._transcript.mark_accepted()
            if turn.accepted:
                return
            # To the SDK a reply in prose is a finished run, so asking again takes another.
            again = turn.no_call(model.answers[-1].content)
            items = [*run.to_input_list(), {"role": "user", "content": again}]

    def _settings(self, turn: Turn) -> ModelSettings:
        own = self._game.temperature(turn.view)
        return ModelSettings(
            temperature=own if self.temperature is None else self.temperature,
            max_tokens=self.max_tokens,
            tool_choice="required",
            extra_args=self.extra_body,
        )
