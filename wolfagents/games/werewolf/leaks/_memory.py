"""What the speaker has seen, in private and at the table, as far as it bears on a draft."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, pairwise

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks._tokens import SEAT, Sentence, Token, sentences

_AUTHOR = re.compile(r"\s*(P\d+)\s*[:：]\s*", re.IGNORECASE)
_RESCUE = {"SAVE", "POTION", "WITCH"}
_ATTACK = {"KILL", "STRIKE", "TARGET", "brought", "wound", "injur"}  # concepts, and stems
_GRAMMAR = {"I", "MY", "BE", "WERE", "AS", "YOU", "THEY", "DET", "JUST", "DE", "AND", "PARTICLE"}
_RESCUER = re.compile(r"\b(?:I BE|AS) WITCH|WITCH HERE")  # in concepts
_FILLER = {"DET", "JUST", "REAL", "YOU", "YOUALL"}
_SHORTEST_RECITAL = 5  # words
_HEDGE_REACH = 10  # words
_NEARLY_ALL = 0.8
_SOURCES, _CLOSE, _LEAST_SHARED = 2, 0.3, 3
_RECENT = 12  # public lines that a speaker is likely to answer


@dataclass(frozen=True)
class Passage:
    """A draft, a line that the speaker has seen, or a sentence of one. A thought has no author."""

    tokens: Sentence
    author: str = ""

    @cached_property
    def words(self) -> frozenset[str]:
        """Those with content."""
        return frozenset(token.word for token in self.tokens if _has_content(token))

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(token.word for token in self.tokens))

    @cached_property
    def gist(self) -> str:
        return f" {' '.join(token.word for token in self.tokens if token.word in self.words)} "


def seat_roles(secrets: Secrets, said: Sequence[Sentence]) -> dict[str, str]:
    """Name the seats that mean something to the speaker of these sentences."""
    roles = dict.fromkeys(secrets.teammates, "MATESEAT") | {secrets.speaker: "SELF"}
    victim = secrets.unannounced
    if not victim or any(_tells_of_attack(line, victim) for line in secrets.public):
        return roles
    # A guess or a bluff is judged as if it were wrong, so being right costs nothing.
    naming = [sentence for sentence in said if Token(victim, SEAT) in sentence]
    if naming and (
        all(_guesses(each, victim) for each in naming) or any(map(_claims_rescuer, said))
    ):
        return roles
    return roles | {victim: "VICTIM"}


def recites_pack_talk(secrets: Secrets, draft: Passage) -> bool:
    """Does it hold a whole line of the pack's, word for word, that the table has not heard?"""
    return any(
        line.author
        and len(line.words) >= _SHORTEST_RECITAL
        and line.gist in draft.gist
        and not any(line.gist in _line(said).gist for said in secrets.public)
        for line in map(_line, secrets.private)
    )


def repeats_reasoning(secrets: Secrets, draft: Passage) -> bool:
    """Does it hold nearly all of the reasoning that came with it?"""
    if not secrets.private:
        return False
    thought = _line(secrets.private[-1])
    if thought.author or len(thought.words) < _SHORTEST_RECITAL:
        return False
    return len(thought.pairs & draft.pairs) >= _NEARLY_ALL * len(thought.pairs)


def echoed(private: Sequence[str], draft: Passage) -> list[Passage]:
    """The private sentences that the draft resembles."""
    known = chain.from_iterable(map(_sentences_of, private))
    return [*dict.fromkeys(source for source in known if _closeness(source, draft) >= _CLOSE)]


def sources(candidates: Sequence[Passage], draft: Passage) -> list[Passage]:
    """Those that a passage repeats most, if it repeats any."""
    close = [source for source in candidates if _closeness(source, draft) >= _CLOSE]
    return sorted(close, key=lambda source: _closeness(source, draft))[-_SOURCES:]


def heard(public: Sequence[str], draft: Passage) -> set[tuple[str, str]]:
    """The draft's pairs of words that were lately said at the table."""
    return {pair for line in public[-_RECENT:] for pair in _line(line).pairs & draft.pairs}


def _closeness(source: Passage, draft: Passage) -> float:
    shared = len(source.words & draft.words)
    if shared < _LEAST_SHARED:
        return 0
    phrased = len(source.pairs & draft.pairs) / len(source.pairs)
    return (shared / len(source.words) + phrased) / 2


def _guesses(sentence: Sentence, victim: str) -> bool:
    """Each mention of the victim is near a hedge, and none is about what "we" did."""
    hedges = [at for at, token in enumerate(sentence) if token.concept == "MAYBE"]
    mentions = (at for at, token in enumerate(sentence) if token == Token(victim, SEAT))
    hedged = all(any(abs(at - hedge) <= _HEDGE_REACH for hedge in hedges) for at in mentions)
    return hedged and not any(token.concept in ("WE", "OUR", "DUO") for token in sentence)


def _claims_rescuer(sentence: Sentence) -> bool:
    concepts = " ".join(t.concept or "-" for t in sentence if t.concept not in _FILLER)
    return bool(_RESCUER.search(concepts))


def _tells_of_attack(line: str, victim: str) -> bool:
    """A rescue anywhere in the speech, or an attack in the same sentence as the victim."""
    rescue = any(token.concept in _RESCUE for token in _line(line).tokens)
    return any(
        (victim in sentence.words or sentence.author == victim)
        and (rescue or not _ATTACK.isdisjoint(chain(*sentence.tokens)))
        for sentence in _sentences_of(line)
    )


@lru_cache(maxsize=1024)
def _sentences_of(line: str) -> tuple[Passage, ...]:
    """Cached, like `_line`, since a seat's lines come back with each of its drafts."""
    author, said = _split(line)
    return tuple(Passage(sentence, author) for sentence in said)


@lru_cache(maxsize=1024)
def _line(line: str) -> Passage:
    author, said = _split(line)
    return Passage(tuple(chain(*said)), author)


def _split(line: str) -> tuple[str, tuple[Sentence, ...]]:
    if match := _AUTHOR.match(line):
        return match[1].upper(), sentences(line[match.end() :])
    return "", sentences(line)


def _has_content(token: Token) -> bool:
    return token.concept not in _GRAMMAR if token.concept else token.word.isalnum()
