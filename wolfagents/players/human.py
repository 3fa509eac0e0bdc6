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
from wolfagents.engine.texts import Texts
from wolfagents.guardrails import legality, objections
from wolfagents.players.forms import TEXTS
from wolfagents.players.player import Chance

SPEECH_LIMIT = 1000  # characters


def typed_move(
    game: Game[Any], view: View, ask: Ask, tool: str, args: dict[str, Any]
) -> Move | Objection:
    """A move that a person made. It must keep the game's rules, but no guardrail reads it."""
    if any(isinstance(value, str) and len(value) > SPEECH_LIMIT for value in args.values()):
        return Objection("illegal", "too_long", {"limit": SPEECH_LIMIT})
    checked = legality.check(
        view, ask, tool, json.dumps({**args, "reasoning": "", "confidence": 1})
    )
    if isinstance(checked, Objection):
        return checked
    return game.review_typed(view, checked[1]) or checked[1]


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

    def __init__(self, game: Game[Any], timeout: float) -> None:
        self._game, self.texts, self._timeout = game, game.texts, timeout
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

    def understood(self, token: str, tool: str, text: str) -> dict[str, Any]:
        """What offline players would hear in a draft: values for its form's optional fields."""
        pending = self.pending
        if not pending or pending.token != token or tool not in pending.ask.tools:
            return {}
        extras = next(each.extras for each in pending.ask.options if each.tool.name == tool)
        heard = self._game.understand(pending.view, text[:SPEECH_LIMIT])
        return {
            name: value if value in extras[name] else None
            for name, value in heard.items()
            if name in extras
        }

    def submit(
        self, token: str, tool: str, args: dict[str, Any], *, confirmed: bool = False
    ) -> str | None:
        """Make a move. Returns why it was refused, if it was. With `confirmed`, the person has
        seen what was `understood`, so a field that they left empty is meant to be."""
        pending = self.pending
        verdict: Move | Objection = Objection("illegal", "stale")
        if pending and pending.token == token:
            verdict = typed_move(self._game, pending.view, pending.ask, tool, args)
        if pending and isinstance(verdict, Move):
            if confirmed and (heard := self.understood(token, tool, verdict.text)):
                misheard = [name for name in heard if heard[name] not in (None, verdict.args[name])]
                verdict.args |= {"misheard": misheard} if misheard else {}
            with suppress(InvalidStateError):  # a double click
                pending.answer.set_result(verdict)
                return None
        stale = Objection("illegal", "stale")
        return refusal(self.texts, verdict if isinstance(verdict, Objection) else stale)

    async def _wait(self, pending: Pending) -> Move | None:
        """Until someone calls `submit`. A terminal overrides this to do the asking itself."""
        return await asyncio.wrap_future(pending.answer)
