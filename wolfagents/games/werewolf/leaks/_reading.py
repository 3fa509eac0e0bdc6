"""What the networks are told of a draft: four tags for each word."""

from collections.abc import Iterator, Set
from itertools import chain, pairwise
from typing import NamedTuple

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks import _memory
from wolfagents.games.werewolf.leaks._memory import Passage
from wolfagents.games.werewolf.leaks._tokens import SEAT, sentences


class Tags(NamedTuple):
    word: str  # a seat is named by what it is to the speaker
    concept: str
    echo: str  # where the word stands, and how much of it both draft and private line have
    heard: str  # was it lately said at the table, with a neighbour?


class Reading(NamedTuple):
    """`sources` are the private sentences that the draft repeats. They are read before it,
    since "say that P4 lied" makes a cover story of what would else be the pack's talk."""

    sources: list[Tags]
    draft: list[Tags]
    recites: bool


def read(secrets: Secrets, text: str) -> Reading:
    draft, roles = _memory.passage(tuple(chain(*sentences(text)))), _memory.seat_roles(secrets)
    sources = _memory.sources(secrets.private, draft)
    echoed = _memory.passage(tuple(chain(*(source.tokens for source in sources))))

    def tagged(own: Passage, place: str, other: Passage, heard: Set[tuple[str, str]]) -> list[Tags]:
        tags = []
        for (word, concept), pairs in zip(own.tokens, _neighbours(own), strict=True):
            echo = "phrase" if other.pairs & pairs else "word" if word in other.words else "new"
            if concept == SEAT:
                word = concept = roles.get(word, SEAT)
            said = "<heard>" if heard & pairs else "<unheard>"
            tags.append(Tags(word, f"<{concept}>", f"<{place} {echo}>", said))
        return tags

    return Reading(
        [tags for s in sources for tags in tagged(s, "pack" if s.author else "own", draft, set())],
        tagged(draft, "draft", echoed, _memory.heard(secrets.public, draft)),
        _memory.recites_pack_talk(secrets, draft),
    )


def _neighbours(passage: Passage) -> Iterator[set[tuple[str, str]]]:
    """For each word, the two pairs of words that it is in."""
    return map(set, pairwise(pairwise(["", *(token.word for token in passage.tokens), ""])))
