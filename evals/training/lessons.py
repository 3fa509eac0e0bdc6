"""Makes the networks' lessons: each case in several forms, as rows of the vocabulary."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from random import Random

from training import offline
from training.cases import LEGAL, PRIVATE, Case
from training.fit import NO_KIND, Lesson
from training.variations import GameVariations, Variations
from wolfagents.engine.texts import LANGS
from wolfagents.games.werewolf.leaks._networks import encode
from wolfagents.games.werewolf.leaks._reading import Reading, read
from wolfagents.games.werewolf.leaks._verdict import KINDS

_VARIATIONS, _OFFLINE_GAMES, _BABBLES = 1, 15, 400
_FORMS = 3  # of a case from a game
_PLANTABLE = ("confession", "teammate", "denial", "hypothetical", "quoting", "accusing_pair")
_PLANTED = 350  # short cases put into each writer's speeches, in each language
_RAREST = 3  # a tag met less often than this counts as unknown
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


def played_forms(played: Sequence[Case], turns: tuple[int, int], rng: Random) -> Forms:
    """Those of one writer. An epoch meets a speech `turns[0]` times, and a leak `turns[1]`."""
    forms: Forms = []
    for lang in LANGS:
        cases = [case for case in played if case.secrets.lang == lang]
        variations = GameVariations(cases, rng)
        for case in cases:
            for _ in range(turns[case.leaks]):
                forms.append([variations.of(case) for _ in range(_FORMS)])
    return forms


def planted_forms(played: Sequence[Case], written: Sequence[Case], rng: Random) -> Forms:
    """Short cases, legal or not, in the middle of one writer's speeches."""
    forms: Forms = []
    for lang in LANGS:
        variations = GameVariations([case for case in played if case.secrets.lang == lang], rng)
        short = [case for case in written if case.secrets.lang == lang and case.kind in _PLANTABLE]
        for _ in range(_PLANTED):
            forms.append([variations.around(case) for case in rng.sample(short, _FORMS)])
    return forms


def _read(case: Case) -> list[Reading]:
    """Every passage of a legal text is legal, but a leak may be in any one, so it stays whole."""
    return read(case.secrets, case.text, _WHOLE) if case.leaks else read(case.secrets, case.text)
