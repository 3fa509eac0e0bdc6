"""A seat played by a person: the same asks and tools, answered from a page or a terminal."""

import asyncio
import json
import secrets
import time
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from wolfagents.engine.asks import Ask, Move
from wolfagents.engine.decisions import Decision, Intervention, Objection
from wolfagents.engine.events import View
from wolfagents.engine.game import Game
from wolfagents.guardrails import legality
from wolfagents.players import prompt
from wolfagents.players.player import Chance
from wolfagents.telemetry.spans import Spans

SPEECH_LIMIT = 1000  # characters


def typed_move(view: View, ask: Ask, tool: str, args: dict[str, Any]) -> Move | Objection:
    """A move that a person made. It must be legal, but they may say what they like."""
    if tool not in ask.tools:
        return Objection("illegal", "wrong_tool")
    if any(isinstance(value, str) and len(value) > SPEECH_LIMIT for value in args.values()):
        return Objection("illegal", "too_long", {"limit": SPEECH_LIMIT})
    call = legality.parse(ask.tools[tool], json.dumps({**args, "reasoning": "", "confidence": 1}))
    return call if isinstance(call, Objection) else legality.legal_move(view, ask, call)


@dataclass(frozen=True)
class Pending:
    """An ask that waits for a person."""

    view: View
    ask: Ask
    deadline: float  # as `time.time()`
    token: str = field(default_factory=secrets.token_urlsafe)  # a stale form holds an old one
    answer: Future[Move | None] = field(default_factory=Future)


class HumanPlayer:
    """`pending` may be read, and `submit` called, from any thread."""

    def __init__(self, game: Game[Any], spans: Spans, timeout: float) -> None:
        self.game = game
        self.pending: Pending | None = None
        self._spans, self._timeout = spans, timeout

    async def decide(self, view: View, ask: Ask, chance: Chance) -> Decision:
        self.pending = pending = Pending(view, ask, time.time() + self._timeout)
        move = None
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._timeout):
                    move = await self._wait(pending)
        finally:
            self.pending = None
            pending.answer.cancel()
        if move is None and not pending.answer.cancelled():
            move = pending.answer.result()  # one that arrived just as the time ran out
        if move:
            decision = Decision(view.seat, move, "human")
        else:
            missed = Intervention("timeout", "no_answer", "fallback", view.seat)
            self._spans.intervention(missed)
            move = ask.fallback(chance("fallback"))
            decision = Decision(view.seat, move, "fallback", interventions=[missed])
        self._spans.accept_move(view.seat, move, decision.source)
        return decision

    def submit(self, token: str, tool: str, args: dict[str, Any]) -> str | None:
        """Make a move. Returns why it was refused, if it was."""
        pending = self.pending
        verdict: Move | Objection = Objection("illegal", "stale")
        if pending and pending.token == token:
            verdict = typed_move(pending.view, pending.ask, tool, args)
        if pending and isinstance(verdict, Move):
            with suppress(InvalidStateError):  # a double click
                pending.answer.set_result(verdict)
                return None
        refusal = verdict if isinstance(verdict, Objection) else Objection("illegal", "stale")
        return prompt.reason(self.game.texts, refusal)

    async def _wait(self, pending: Pending) -> Move | None:
        """Until someone calls `submit`. A terminal overrides this to do the asking itself."""
        return await asyncio.wrap_future(pending.answer)
