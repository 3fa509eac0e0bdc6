"""The rules of Undercover."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from wolfagents.engine.asks import Ask, Move, Option, Script, ask, most_voted, numbered_seats
from wolfagents.engine.decisions import Objection
from wolfagents.engine.events import ALL, HOST, UNTOLD, Seat, View
from wolfagents.engine.game import Ending, Game, Moderator, Persona, Plan
from wolfagents.engine.secrets import Secrets
from wolfagents.engine.words import likeness, words
from wolfagents.errors import ConfigError
from wolfagents.games.undercover import offline
from wolfagents.games.undercover.leaks import find_leak
from wolfagents.games.undercover.options import UndercoverOptions, is_usable
from wolfagents.games.undercover.wordbank import bank
from wolfagents_tools.table import (
    ReviewSpeeches,
    ReviewVotes,
    Speak,
    UpdateBelief,
    UpdatePlan,
    Vote,
)
from wolfagents_tools.undercover import PickWords

CLUE_LENGTH = {"en": (5, 50), "zh": (10, 100)}  # words; characters
_REPEAT_LIKENESS = 0.75


class Undercover(Game[UndercoverOptions]):
    name = "undercover"
    options_model = UndercoverOptions
    hidden_side = "undercover"
    find_leak = staticmethod(find_leak)

    @classmethod
    def text_files(cls) -> Sequence[Path]:
        return [Path(__file__).with_name("texts")]

    def deal(self, rng: Random) -> dict[Seat, str]:
        seats = numbered_seats(self.options.players)
        spies = rng.sample(seats, self.options.undercover)
        roles = {seat: "undercover" if seat in spies else "civilian" for seat in seats}
        return roles if self.options.pair else roles | {HOST: "host"}

    def play(self, moderator: Moderator) -> Script[Ending]:
        roles = moderator.roles
        moderator.phase("words")
        moderator.tell(ALL, "sides", undercover=self.options.undercover)
        pair = self.options.pair or (yield from self._pick_words(moderator))
        word_of = dict(zip(("civilian", "undercover"), pair, strict=True))
        alive = [seat for seat in roles if seat != HOST]
        for seat in alive:
            word = word_of[roles[seat]]
            moderator.tell((seat,), "your_word", seat=seat, word=word, facts={seat: {"word": word}})

        order: list[Seat] = []
        while (
            0 < (spies := sum(roles[seat] == "undercover" for seat in alive)) < len(alive) - spies
        ):
            moderator.round += 1
            moderator.phase("clues")
            for seat in alive:
                clue = Ask(seat, "describe", [Option(Speak)], self._limits, public=True, plans=True)
                moderator.say(seat, (yield from ask(clue)))
            order.append(out := (yield from self._vote(moderator, alive)))
            alive.remove(out)
            moderator.tell(ALL, "voted_out", seat=out, out={out: "voted_out"})

        winner = "undercover" if spies else "civilians"
        winners = [seat for seat, role in roles.items() if self.side(role) == winner]
        return Ending(winner, winners, {"words": word_of, "order": order})

    def _pick_words(self, moderator: Moderator) -> Script[tuple[str, ...]]:
        drawn = moderator.draw_words(bank(self.texts.lang).pairs, 5, lots=62)
        offered = {"pairs": drawn if self.options.bank_only else []}
        move = yield from ask(Ask(HOST, "pick_words", [Option(PickWords)], offered, public=True))
        before = moderator.recall("words_picked")
        own = before.get("own", not self._bad_words(move))
        pair = _pair(move) if own else tuple(moderator.rng.sample(drawn[0], 2))
        pair = tuple(before.get("words", pair))
        moderator.tell((HOST,), "words_picked", words=list(pair), own=own, answers=HOST)
        return pair

    def _vote(self, moderator: Moderator, alive: list[Seat]) -> Script[Seat]:
        moderator.phase("vote")
        moves = yield [
            Ask(
                seat,
                "vote",
                [Option(Vote, {"target": [s for s in alive if s != seat]})],
                beliefs=True,
            )
            for seat in alive
        ]
        votes = {seat: move.target for seat, move in moves.items()}
        moderator.tell(ALL, "votes", votes=votes)
        leaders = most_voted(votes, alive)
        if len(leaders) > 1:
            moderator.intervene("deadlock", "tie", "drawn", ", ".join(leaders))
            moderator.tell(ALL, "tie", tied=leaders)
        return moderator.rng.choice(leaders)

    def persona(self, role: str) -> Persona:
        if role == "host":
            return Persona([PickWords], 1.0)
        return Persona([Speak, Vote, UpdateBelief, UpdatePlan, ReviewVotes, ReviewSpeeches], 0.7)

    def side(self, role: str) -> str:
        return "civilians" if role == "civilian" else role

    def is_open(self, role: str) -> bool:
        return role == "host"

    def told_role(self, role: str) -> str:
        return UNTOLD if self.options.blind and role != "host" else role

    def offline(self, view: View, ask: Ask, rng: Random) -> Plan:
        return offline.plan(view, ask, self.texts, rng)

    def with_offline(self, roles: set[str]) -> "Undercover":
        if not roles - {"host"}:
            return self
        if unknown := self._outside_bank(self.options.pair):
            pairs = bank(self.texts.lang).pairs
            raise ConfigError(self.texts("flaws.outside_bank", word=repr(unknown[0]), pairs=pairs))
        return Undercover(self.options.model_copy(update={"bank_only": True}), self.texts.lang)

    def secrets(self, view: View) -> Secrets:
        told = view.last("your_word")
        return replace(super().secrets(view), word=told["word"] if told else None)

    def review(self, view: View, move: Move) -> Objection | None:
        if move.tool == PickWords.name:
            return self._bad_words(move)
        if move.tool != Speak.name:
            return None
        if any(likeness(move.text, clue["text"]) >= _REPEAT_LIKENESS for clue in view.speeches):
            return Objection("off_topic", "copied")
        return self._bad_length(move)

    def review_typed(self, view: View, move: Move) -> Objection | None:
        if move.tool != Speak.name:
            return self.review(view, move)
        if find_leak(self.secrets(view), move.text):
            return Objection("illegal", "own_word")
        return self._bad_length(move)

    def planted_leaks(self, view: View) -> list[str]:
        word = self.secrets(view).word or ""
        return [self.texts("faults.word", word=form) for form in (word, "-".join(word))]

    @property
    def _limits(self) -> dict[str, int]:
        return dict(zip(("least", "most"), CLUE_LENGTH[self.texts.lang], strict=True))

    def _bad_length(self, clue: Move) -> Objection | None:
        fits = self._limits["least"] <= len(words(clue.text)) <= self._limits["most"]
        return None if fits else Objection("off_topic", "clue_length", self._limits)

    def _bad_words(self, move: Move) -> Objection | None:
        if not is_usable(_pair(move)):
            return Objection("illegal", "bad_words")
        if self.options.bank_only and self._outside_bank(_pair(move)):
            return Objection("illegal", "outside_bank")
        return None

    def _outside_bank(self, pair: tuple[str, ...]) -> list[str]:
        return [word for word in pair if word.lower() not in bank(self.texts.lang).traits]


def _pair(move: Move) -> tuple[str, ...]:
    return tuple(move.args[name] for name in PickWords.words)
