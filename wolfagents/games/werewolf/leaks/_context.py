"""Reads a draft in the light of what its speaker has seen, in private and at the table."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks._tokens import Sentence, Token, sentences

_AUTHOR = re.compile(r"\s*(P\d+)\s*[:：]", re.IGNORECASE)
_ATTACK = {"KILL", "STRIKE", "TARGET", "SAVE", "POTION", "WITCH"}
_GRAMMAR = {"I", "MY", "BE", "WERE", "AS", "YOU", "THEY", "DET", "JUST", "DE", "AND", "PARTICLE"}
_SHORTEST_RECITAL = 5
_CANDIDATES = 12


class Passage(NamedTuple):
    """A line that the speaker has seen, or a sentence of one. A thought has no author."""

    author: str
    tokens: Sentence
    words: frozenset[str]
    gist: str
    whole: bool = False


class Echo(NamedTuple):
    """The private sentence that a drafted one is closest to, and the words they share."""

    source: Passage
    shared: frozenset[str]


def seat_roles(secrets: Secrets) -> dict[str, str]:
    """Name the seats that mean something to the speaker."""
    roles = dict.fromkeys(secrets.teammates, "MATESEAT") | {secrets.speaker: "SELF"}
    victim = secrets.saved_target
    if victim and not any(_tells_of_attack(_line(line), victim) for line in secrets.public):
        roles[victim] = "VICTIM"
    return roles


def _tells_of_attack(line: Passage, victim: str) -> bool:
    named = victim in line.words or line.author == victim
    return named and any(token.concept in _ATTACK for token in line.tokens)


def recites_pack_talk(secrets: Secrets, text: str) -> bool:
    """Does `text` hold a whole line of the pack's, word for word, that the table has not heard?"""
    pack_talk = [line for line in map(_line, secrets.private) if line.author]
    gist = _passage("", tuple(chain(*sentences(text)))).gist if pack_talk else ""
    return any(
        len(line.words) >= _SHORTEST_RECITAL
        and line.gist in gist
        and not any(line.gist in _line(said).gist for said in secrets.public)
        for line in pack_talk
    )


def echoes(draft: Sequence[Sentence], private: Sequence[str]) -> list[Echo | None]:
    """For each sentence of `draft`, the private sentence that it repeats most."""
    if not private:
        return [None] * len(draft)
    drafted = [_passage("", sentence).words for sentence in draft]
    all_words = frozenset().union(*drafted)
    sources = sorted(
        (source for line in private for source in _sentences_of(line) if source.words),
        key=lambda source: -len(source.words & all_words) / (len(source.words) + 8),
    )
    return [_closest(words, sources[:_CANDIDATES]) for words in drafted]


def _closest(words: frozenset[str], sources: list[Passage]) -> Echo | None:
    best = max(sources, key=lambda s: len(s.words & words) / len(s.words | words), default=None)
    return best and Echo(best, best.words & words)


@lru_cache(maxsize=4096)
def _sentences_of(line: str) -> tuple[Passage, ...]:
    """Cached, like `_line`, since a seat's lines come back with each of its drafts."""
    match = _AUTHOR.match(line)
    author, said = (match[1].upper(), line[match.end() :]) if match else ("", line)
    parts = sentences(said)
    return tuple(_passage(author, part)._replace(whole=len(parts) == 1) for part in parts)


@lru_cache(maxsize=4096)
def _line(line: str) -> Passage:
    parts = _sentences_of(line)
    author = parts[0].author if parts else ""
    return _passage(author, tuple(chain.from_iterable(part.tokens for part in parts)))


def _passage(author: str, tokens: Sentence) -> Passage:
    words = [token.word for token in tokens if _has_content(token)]
    return Passage(author, tokens, frozenset(words), f" {' '.join(words)} ")


def _has_content(token: Token) -> bool:
    return token.concept not in _GRAMMAR if token.concept else token.word.isalnum()
