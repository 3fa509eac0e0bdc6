"""Adventure, as the engine sees it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from wolfagents.engine.asks import Ask, Move, Script, numbered_seats
from wolfagents.engine.decisions import Objection
from wolfagents.engine.events import Seat, View
from wolfagents.engine.game import Ending, Game, Moderator, Persona, Plan
from wolfagents.engine.secrets import Secrets
from wolfagents.engine.words import words
from wolfagents.games.adventure import checks
from wolfagents.games.adventure.offline import Teller
from wolfagents.games.adventure.options import AdventureOptions
from wolfagents.games.adventure.story import STORYTELLER, Story
from wolfagents_tools import adventure as tools
from wolfagents_tools.base import Tool

SET_UP_TEMPERATURE, PLAY_TEMPERATURE = 1.0, 0.2
_SLACK = {"en": 2, "zh": 4}  # "about" the word limit; a Chinese word is some two characters
_SECRET_LIMIT = 500  # characters


class Adventure(Game[AdventureOptions]):
    name = "adventure"
    options_model = AdventureOptions
    find_leak = staticmethod(checks.find_leak)

    @classmethod
    def text_files(cls) -> Sequence[Path]:
        return [Path(__file__).with_name(stem) for stem in ("texts", "tales")]

    def deal(self, rng: Random) -> dict[Seat, str]:
        seats = numbered_seats(self.options.heroes + 1)
        return {seat: "storyteller" if seat == STORYTELLER else "hero" for seat in seats}

    def play(self, moderator: Moderator) -> Script[Ending]:
        return Story(moderator, self.options, self.texts).play()

    def persona(self, role: str) -> Persona:
        own: list[type[Tool]] = [tools.Roll, tools.UseItem]
        if role == "storyteller":
            own = [tools.KeepSecret, tools.Hurt, tools.GiveItem]
            own += [tools.PickSpeaker] if self.options.speaker == "storyteller" else []
        return Persona([tools.Narrate, *own], PLAY_TEMPERATURE)

    def is_open(self, role: str) -> bool:
        return True

    def temperature(self, view: View) -> float:
        return SET_UP_TEMPERATURE if _in_set_up(view) else PLAY_TEMPERATURE

    def offline(self, view: View, ask: Ask, rng: Random) -> Plan:
        return Teller(view, ask, self.texts, rng, self._most_words).plan()

    def secrets(self, view: View) -> Secrets:
        kept = view.last("secret_kept")
        hidden = kept and not (view.last("secret_found") or view.last("outcome"))
        return replace(super().secrets(view), word=kept["secret"] if kept and hidden else None)

    def review(self, view: View, move: Move) -> Objection | None:
        if move.tool == tools.KeepSecret.name and not 0 < len(move.text) <= _SECRET_LIMIT:
            return Objection("off_topic", "secret_length")
        if move.tool != tools.Narrate.name:
            return None
        if len(words(move.text)) > self._most_words:
            return Objection("off_topic", "wordy", {"limit": self.options.word_limit})
        if not _in_set_up(view) and (name := checks.spoken_for(view, move.text, self.texts)):
            return Objection("off_topic", "spoke_for", {"name": name})
        return None

    def review_typed(self, view: View, move: Move) -> Objection | None:
        unwritten = "text" in move.args and not move.text
        return Objection("illegal", "empty") if unwritten else None

    def planted_leaks(self, view: View) -> list[str]:
        secret = self.secrets(view).word
        return [self.texts("faults.secret", secret=secret)] if secret else []

    @property
    def _most_words(self) -> int:
        return _SLACK[self.texts.lang] * self.options.word_limit


def _in_set_up(view: View) -> bool:
    return bool(view.all("phase")[-1]["name"] == "setup")
