"""Reads a draft in the light of what its speaker knows."""

import re
from functools import lru_cache
from typing import NamedTuple

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks._tokens import SEAT, Sentence, Token, sentences

_AUTHOR = re.compile(r"\s*(P\d+)\s*[:：]", re.IGNORECASE)
_ATTACK = {"KILL", "TARGET", "SAVE", "POTION", "WITCH"}
_GRAMMAR = {"I", "MY", "BE", "AS", "YOU", "THEY"}
_FILLERS = {"the", "a", "an", "to", "and", "of", "it", "that", "的", "了", "就"}


class Line(NamedTuple):
    """A line the speaker has seen: who wrote it ("" for a thought), and its words."""

    author: str
    tokens: Sentence
    words: frozenset[str]


class Echo(NamedTuple):
    """The private line that a sentence is closest to."""

    line: Line
    shared: frozenset[str]
    of_sentence: float
    of_line: float


def seat_roles(secrets: Secrets) -> dict[str, str]:
    """Name the seats that mean something to the speaker."""
    roles = dict.fromkeys(secrets.teammates, "MATESEAT") | {secrets.speaker: "SELF"}
    victim = secrets.saved_target
    if victim and not any(_names_victim(_line(line), victim) for line in secrets.public):
        roles[victim] = "VICTIM"
    return roles


def _names_victim(line: Line, victim: str) -> bool:
    named = victim in line.words or line.author == victim
    return named and any(token.concept in _ATTACK for token in line.tokens)


def lines_sharing(lines: tuple[str, ...], draft: tuple[Sentence, ...]) -> list[Line]:
    """The few lines that have most in common with the draft."""
    words = frozenset().union(*map(content_words, draft))
    parts = [part for line in lines for part in _parts(line)]
    return sorted(parts, key=lambda part: -len(part.words & words) / (len(part.words) + 8))[:12]


def closest(sentence: Sentence, lines: list[Line]) -> Echo | None:
    """The line that `sentence` repeats most, if they share two words or more."""
    words = content_words(sentence)
    line = max(
        lines, key=lambda line: len(line.words & words) / len(line.words | words), default=None
    )
    if line is None or len(shared := line.words & words) < 2:
        return None
    return Echo(line, shared, len(shared) / len(words), len(shared) / len(line.words))


def content_words(tokens: Sentence) -> frozenset[str]:
    return frozenset(token.word for token in tokens if _is_content(token))


def _is_content(token: Token) -> bool:
    if token.concept:
        return token.concept == SEAT or token.concept not in _GRAMMAR
    return token.word.isalnum() and token.word not in _FILLERS


@lru_cache(maxsize=4096)
def _parts(text: str) -> tuple[Line, ...]:
    """A line's sentences, each on its own."""
    match = _AUTHOR.match(text)
    author, said = (match[1].upper(), text[match.end() :]) if match else ("", text)
    parts = (Line(author, tokens, content_words(tokens)) for tokens in sentences(said))
    return tuple(part for part in parts if part.words)


@lru_cache(maxsize=4096)
def _line(text: str) -> Line:
    parts = _parts(text)
    tokens = tuple(token for part in parts for token in part.tokens)
    return Line(parts[0].author if parts else "", tokens, content_words(tokens))
