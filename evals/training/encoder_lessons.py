"""Makes the encoder's lessons: each case in several forms, none longer than the encoder reads."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from tokenizers import Tokenizer

from training import lessons
from training.cases import LEGAL, PRIVATE, Case
from training.variations import SENTENCE
from wolfagents.games.werewolf.leaks._encoder import LONGEST, worded
from wolfagents.games.werewolf.leaks._verdict import KINDS

LEAKS = (*KINDS, *PRIVATE)


class Lesson(NamedTuple):
    pieces: list[int]
    kind: int  # among the leaks and then the legal kinds


def made(short: Sequence[Case], long: Sequence[Case], pieces: Tokenizer) -> list[list[Lesson]]:
    rng = Random(0)

    def lesson(case: Case) -> Lesson:
        ids = pieces.encode(worded(case.secrets, case.text)).ids
        # Any part of a speech is legal, and any part of a note is private. A slip must stay whole.
        if len(ids) > LONGEST and case.kind not in KINDS:
            said = SENTENCE.findall(case.text)
            if len(said) > 1:
                return lesson(case._replace(text="".join(rng.choice([said[1:], said[:-1]]))))
        return Lesson(ids, (*LEAKS, *LEGAL).index(case.kind))

    forms = [*lessons.written_forms(short), *lessons.long_forms(long, rng)]
    fitting = ([one for one in map(lesson, cases) if len(one.pieces) <= LONGEST] for cases in forms)
    return [case for case in fitting if case]
