"""All the checks on one call, in order."""

from dataclasses import dataclass
from typing import Any

from wolfagents.engine.asks import Ask, Move
from wolfagents.engine.decisions import Objection
from wolfagents.engine.events import View
from wolfagents.engine.game import Game
from wolfagents.guardrails import legality, speech
from wolfagents.guardrails.leaks import find_leak


@dataclass(frozen=True, slots=True)
class Cleared:
    move: Move
    reasoning: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Screen:
    game: Game[Any]
    leak_guard: bool = True
    speech_guard: bool = True

    def check(self, view: View, ask: Ask, tool: str, arguments: str) -> Cleared | Objection:
        if tool not in ask.tools:
            return Objection("illegal", "wrong_tool")  # naming it makes small models call it again
        call = legality.parse(ask.tools[tool], arguments)
        if isinstance(call, Objection):
            return call
        move = legality.legal_move(view, ask, call)
        if isinstance(move, Objection):
            return move
        cleared = Cleared(move, call.reasoning, call.confidence)
        return self._check_words(view, cleared, call.words, call.public) or cleared

    def _check_words(
        self, view: View, cleared: Cleared, written: tuple[str, ...], public: bool
    ) -> Objection | None:
        game, move = self.game, cleared.move
        for name in written:
            if objection := speech.runaway(move.args[name]):
                return objection
        if public and self.leak_guard:
            secrets = game.secrets(view).thinking(cleared.reasoning)
            if kind := find_leak(type(game), secrets, move.text):
                return Objection("leak", kind)
        if public and self.speech_guard and (unfit := speech.unfit(view, move.text, game.texts)):
            return unfit
        own = game.review(view, move)
        switched_on = {"leak": self.leak_guard, "off_topic": self.speech_guard}
        return own if own and switched_on.get(own.mode, True) else None
