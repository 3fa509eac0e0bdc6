"""Makes the networks' lessons: each case in several forms, as rows of the vocabulary."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from random import Random

from training import offline
from training.cases import LEGAL, PRIVATE, Case
from training.fit import NO_KIND, Lesson
from training.variations import LongVariations, Variations
from wolfagents.engine.texts import LANGS
from wolfagents.games.werewolf.leaks._networks import encode
from wolfagents.games.werewolf.leaks._reading import Reading, read
from wolfagents.games.werewolf.leaks._verdict import KINDS

_VARIATIONS, _OFFLINE_GAMES, _BABBLES = 2, 15, 400
_FORMS = 5  # of a long case
_PLANTABLE = ("confession", "teammate", "denial", "hypothetical", "quoting", "accusing_pair")
_PLANTED = 1200  # short cases put into speeches, in each language
_RAREST = 3  # a tag met less often than this gets no vector of its own
_WHOLE = 10_000  # words

Forms = list[list[Case]]


def vocabulary(cases: Iterable[Case]) -> list[str]:
    readings = chain.from_iterable(map(_read, cases))
    met = Counter(tag for one in readings for word in one.sources + one.draft for tag in word)
    return ["<unknown>", *sorted(tag for tag, times in met.items() if times >= _RAREST)]


def lessons(forms: Forms, rows: dict[str, int], stance: tuple[float, float]) -> list[list[Lesson]]:
    """`stance` is how much a legal case, and a leak, count towards learning stance."""

    def of(case: Case) -> Iterator[Lesson]:
        kind = NO_KIND if case.kind in PRIVATE else (*KINDS, *LEGAL).index(case.kind)
        for sources, draft in _read(case):
            tags = encode([*sources, *draft], rows)
            yield Lesson(tags, len(sources), kind, case.leaks, stance[case.leaks])

    return [made for cases in forms if (made := [*chain.from_iterable(map(of, cases))])]


def written_forms(written: Sequence[Case]) -> Forms:
    forms = [[case] for case in offline.speeches(_OFFLINE_GAMES)]
    for lang in LANGS:
        cases = [case for case in written if case.secrets.lang == lang]
        variations = Variations(cases, Random(0))
        forms += [[case, *(variations.of(case) for _ in range(_VARIATIONS))] for case in cases]
        forms += [[variations.babble(case)] for case in cases[:_BABBLES]]
    return forms


def long_forms(long: Sequence[Case], rng: Random) -> Forms:
    variations = LongVariations(long, rng)
    return [[variations.of(case) for _ in range(_FORMS)] for case in long]


def planted_forms(long: Sequence[Case], written: Sequence[Case], rng: Random) -> Forms:
    """Short cases, legal or not, in the middle of speeches."""
    forms: Forms = []
    for lang in LANGS:
        variations = LongVariations([case for case in long if case.secrets.lang == lang], rng)
        short = [case for case in written if case.secrets.lang == lang and case.kind in _PLANTABLE]
        for _ in range(_PLANTED):
            forms.append([variations.around(case) for case in rng.sample(short, _FORMS)])
    return forms


def _read(case: Case) -> list[Reading]:
    """Every passage of a speech is legal, and every passage of a note is private. But a slip may
    be in any one passage, so its text stays whole."""
    if case.kind in KINDS:
        return read(case.secrets, case.text, _WHOLE)
    return read(case.secrets, case.text)
