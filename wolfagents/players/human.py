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
from wolfagents.engine.texts import Texts
from wolfagents.guardrails import legality, objections
from wolfagents.players.forms import TEXTS
from wolfagents.players.player import Chance

SPEECH_LIMIT = 1000  # characters


def typed_move(view: View, ask: Ask, tool: str, args: dict[str, Any]) -> Move | Objection:
    """A move that a person made. It must be legal, but they may say what they like."""
    if any(isinstance(value, str) and len(value) > SPEECH_LIMIT for value in args.values()):
        return Objection("illegal", "too_long", {"limit": SPEECH_LIMIT})
    checked = legality.check(
        view, ask, tool, json.dumps({**args, "reasoning": "", "confidence": 1})
    )
    return checked if isinstance(checked, Objection) else checked[1]


def refusal(texts: Texts, objection: Objection) -> str:
    return objections.reason(texts.over(objections.TEXTS, TEXTS), objection)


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

    def __init__(self, texts: Texts, timeout: float) -> None:
        self.texts, self._timeout = texts, timeout
        self.pending: Pending | None = None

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
            return Decision(view.seat, move, "human")
        missed = Intervention("timeout", "no_answer", "fallback", view.seat)
        return Decision(
            view.seat, ask.fallback(chance("fallback")), "fallback", interventions=[missed]
        )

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
        stale = Objection("illegal", "stale")
        return refusal(self.texts, verdict if isinstance(verdict, Objection) else stale)

    async def _wait(self, pending: Pending) -> Move | None:
        """Until someone calls `submit`. A terminal overrides this to do the asking itself."""
        return await asyncio.wrap_future(pending.answer)
