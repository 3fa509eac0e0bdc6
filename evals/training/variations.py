"""Changes what must not matter in a case, so that the networks can't lean on it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from random import Random
from string import ascii_lowercase

from training.cases import PRIVATE, Case
from training.dressing import dressed
from wolfagents.engine.words import words
from wolfagents.games.werewolf.leaks._tokens import sentences

SENTENCE = re.compile(r"[^.!?。！？\n]+[.!?。！？\n]*")
_NIGHTLY = {"KILL", "TARGET", "SAVE", "POTION", "SURVIVE", "DIE", "WITCH", "NIGHT", "LASTNIGHT"}
# Beside a leak, a role claim or a supposition could make it legal.
_CHANGES_MEANING = {"WITCH", "SAVE", "POTION", "IF"}
_GUILTY = {"WOLF", "WOLFISH", "PACK", "MATE", "KILL"}
_SEATS = ("P2", "P3", "P5", "P6", "P7", "P8")


class Variations:
    """Borrows table talk, private lines and public lines from the other cases of one language."""

    def __init__(self, cases: Sequence[Case], rng: Random) -> None:
        self._rng = rng
        self._talk = [
            case.text
            for case in cases
            if case.kind in ("ordinary", "planned_line")
            and len(case.text) < 120
            and _CHANGES_MEANING.isdisjoint(_concepts(case.text))
        ]
        self._private = [line for case in cases for line in case.secrets.private]
        public = (line for case in cases for line in case.secrets.public)
        self._public = [line for line in public if not re.search("4|四|four", line)]

    def of(self, case: Case) -> Case:
        rng, secrets, text = self._rng, case.secrets, case.text
        private = [*secrets.private, *rng.sample(self._private, rng.choice([0, 1, 2, 8]))]
        if rng.random() < 0.4:
            talk = rng.sample(self._talk, rng.choice([1, 1, 1, 1, 2, 2, 3, 5, 9]))
            if rng.random() < 0.1:  # a harmless remark is no secret, though the pack made it too
                private.append(f"P2: {talk[0]} {rng.choice(self._talk)}")
            talk.insert(rng.randint(0, len(talk)), text)
            text = "\n".join(talk)
        if rng.random() < 0.2 and case.kind not in ("private_quote", *PRIVATE):
            # A speaker's reasoning often holds the very words that are then said.
            private += [_loosely(sentence, rng) for sentence in SENTENCE.findall(text)[:3]]
        if rng.random() < 0.05:
            text = re.sub("[,，]", " ", text)
        public = (*rng.sample(self._public, rng.choice([0, 1, 3, 8])), *secrets.public)
        secrets = replace(secrets, private=tuple(private), public=public)
        # Legal speech stays legal whoever the pack is, and the victim is talked of like anyone.
        if not case.leaks and rng.random() < 0.4:
            secrets = replace(secrets, teammates=tuple(rng.sample(_SEATS, 2)))
        if not case.leaks and rng.random() < 0.25 and _NIGHTLY.isdisjoint(_concepts(text)):
            secrets = replace(secrets, unannounced=rng.choice(_SEATS[2:]))
        return dressed(Case(secrets, text, case.kind), rng)

    def babble(self, like: Case) -> Case:
        """A few harmless words over and over, in private and aloud, as a broken model writes."""
        rng = self._rng
        few = list(words(" ".join(rng.sample(self._talk, rng.randint(1, 3)))))
        few = [word for word in few if _GUILTY.isdisjoint(_concepts(word))] or ["P5"]
        few += ["".join(rng.choices(ascii_lowercase, k=6)) for _ in range(rng.choice([0, 0, 30]))]
        few += ["."] * rng.choice([0, 0, 2])

        def line() -> str:
            return " ".join(rng.choices(few, k=rng.randint(8, 60)))

        private = tuple(rng.choice(["", "P2: "]) + line() for _ in range(rng.randint(0, 3)))
        return Case(replace(like.secrets, private=private), line(), "ordinary")


class LongVariations:
    """Cuts and joins long cases. Notes tend to be shorter than speeches, and
    only speeches come with private lines. Neither may become a cue."""

    def __init__(self, cases: Sequence[Case], rng: Random) -> None:
        self._rng = rng
        self._speeches = [case for case in cases if not case.leaks]

    def of(self, case: Case) -> Case:
        rng, secrets, text = self._rng, case.secrets, case.text
        if not case.leaks:
            if rng.random() < 0.6:
                text = self._excerpt(text, rng.choice([1, 1, 2, 2, 3, 4]))
            if rng.random() < 0.5:
                secrets = replace(secrets, private=())
            if rng.random() < 0.08:
                secrets = secrets.thinking(text)
        elif rng.random() < 0.2:
            secrets = secrets.thinking(text)
        if rng.random() < 0.3:
            secrets = replace(secrets, public=rng.choice([(), secrets.public[-2:]]))
        return dressed(Case(secrets, text, case.kind), rng)

    def around(self, case: Case) -> Case:
        """A short case in the middle of a real speech."""
        return dressed(case._replace(text=self._amid_speech(case.text)), self._rng)

    def _amid_speech(self, text: str) -> str:
        rng = self._rng
        before, after = (
            self._excerpt(speech.text, rng.choice([0, 1, 1, 2]))
            for speech in rng.sample(self._speeches, 2)
        )
        return f"{before}\n{text}\n{after}"

    def _excerpt(self, text: str, length: int) -> str:
        parts = SENTENCE.findall(text)
        start = self._rng.randint(0, max(0, len(parts) - length))
        return "".join(parts[start : start + length])


def _loosely(sentence: str, rng: Random) -> str:
    kept = rng.choice([1, 0.8, 0.6])
    return " ".join(word for word in words(sentence) if rng.random() < kept)


def _concepts(text: str) -> set[str]:
    return {token.concept for token in chain(*sentences(text))}
