"""What the networks are told of a draft: passages of a few sentences, with four tags a word."""

from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain, pairwise
from typing import NamedTuple

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks import _memory
from wolfagents.games.werewolf.leaks._memory import Passage
from wolfagents.games.werewolf.leaks._tokens import SEAT, Sentence, sentences

_PASSAGE = 44  # words
_OF_WOLVES = {"WOLF", "PACK", "MATE", "WOLFTALK"}


class Tags(NamedTuple):
    word: str  # a seat is named by what it is to the speaker
    concept: str
    echo: str  # where the word stands, and how much of it both draft and private line have
    heard: str  # was it lately said at the table, with a neighbour?


class Reading(NamedTuple):
    """`sources` are the private sentences that the passage repeats. They are read before it,
    since "say that P4 lied" makes a cover story of what would else be the pack's talk."""

    sources: list[Tags]
    draft: list[Tags]


def read(secrets: Secrets, text: str, longest: int = _PASSAGE) -> list[Reading]:
    said = sentences(text)
    whole = Passage(tuple(chain(*said)))
    roles, heard = _memory.seat_roles(secrets, said), _memory.heard(secrets.public, whole)
    echoed = _memory.echoed(secrets.private, whole)
    readings = []
    for part in _passages(said, longest):
        draft = Passage(tuple(chain(*part)))
        sources = _memory.sources(echoed, draft)
        private = Passage(tuple(chain(*(source.tokens for source in sources))))
        before = [
            tags
            for source in sources
            for tags in _tagged(source, "pack" if source.author else "own", draft, roles, set())
        ]
        readings.append(Reading(before, _tagged(draft, "draft", private, roles, heard)))
    return readings


def mentions(secrets: Secrets, text: str) -> dict[Sentence, Reading]:
    """Each sentence that speaks of a wolf or a teammate, with nothing around it."""
    said, nothing = sentences(text), Passage(())
    found = [one for one in said if any(token.concept in _OF_WOLVES for token in one)]
    roles = _memory.seat_roles(secrets, said) if found else {}
    return {
        one: Reading([], _tagged(Passage(one), "draft", nothing, roles, set())) for one in found
    }


def _passages(said: Iterable[Sentence], longest: int) -> Iterator[Sequence[Sentence]]:
    part: list[Sentence] = []
    for sentence in said:
        if part and sum(map(len, part)) + len(sentence) > longest:
            yield part
            part = []
        part.append(sentence)
    if part:
        yield part


def _tagged(
    own: Passage, place: str, other: Passage, roles: dict[str, str], heard: Set[tuple[str, str]]
) -> list[Tags]:
    tags = []
    neighbours = pairwise(pairwise(["", *(token.word for token in own.tokens), ""]))
    for (word, concept), pairs in zip(own.tokens, neighbours, strict=True):
        echo = "word" if word in other.words else "new"
        echo = echo if other.pairs.isdisjoint(pairs) else "phrase"
        if concept == SEAT:
            word = concept = roles.get(word, SEAT)
        said = "<unheard>" if heard.isdisjoint(pairs) else "<heard>"
        tags.append(Tags(word, f"<{concept}>", f"<{place} {echo}>", said))
    return tags
