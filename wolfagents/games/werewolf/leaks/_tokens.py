"""Turns text in any supported language into sentences of words, each with its concept."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

SEAT = "SEAT"
LANGUAGES = ("en", "zh")
_STOPS = (".", "!", "?")
# Transcribed talk runs on. Past so many words a comma ends the sentence, and then any word does.
_LONG_SENTENCE, _LONGEST_SENTENCE = 36, 120

_NUMBERS = {
    name: str(number)
    for names in (
        "one two three four five six seven eight nine ten eleven twelve",
        "一 二 三 四 五 六 七 八 九 十 十一 十二",
    )
    for number, name in enumerate(names.split(), 1)
}
_NUMBER = "|".join([r"\d{1,2}", *sorted(_NUMBERS, key=len, reverse=True)])
_SEAT = (
    rf"(?:(?<![a-z])(?:p|player ?|seat ?|number |no\. ?)|玩家 ?|#)({_NUMBER})(?:[号號]|(?![a-z\d]))"
    rf"|({_NUMBER}) ?[号號](?:玩家|位|牌)?"
    # Spoken Chinese drops the 号. 一 and 二 are too often something else.
    r"|(?<![第十])([三四五六七八九])(?![个只匹头张票天晚轮次遍句种成分点人名狼十百])"
)
_PIECE = re.compile(rf"(?=[a-z\d#玩一二三四五六七八九十])(?:{_SEAT})|('s\b|[a-z]+|\d+|[^\s-])")
_CONTRACTIONS = {
    "can't": "can not", "cannot": "can not", "won't": "will not", "ain't": "am not",
    "let's": "let us", "n't": " not", "'m": " am", "'re": " are", "'ve": " have", "'ll": " will",
    "'d": " would",
}  # fmt: skip
_CONTRACTION = re.compile(f"(?:{'|'.join(_CONTRACTIONS)})(?![a-z])")
# Markdown, and a terminal's colours.
_STYLING = re.compile(r"[*`]|\b_+|_+\b|^#+ |^ *\d[.)、](?!\d)|\x1b\[[\d;]*m", re.MULTILINE)
_IS = re.compile(r"\b(it|that|he|she|who|what|there|here)'s")
_MARKS = str.maketrans("’‘“”「」『』。、;—–【】", '\'\'"""""".,;,,[]')


class Token(NamedTuple):
    """A word's stem, or a seat such as "P3", and its concept or ""."""

    word: str
    concept: str


Sentence = tuple[Token, ...]


@lru_cache(maxsize=512)  # a draft comes back as a line said at the table
def sentences(text: str) -> tuple[Sentence, ...]:
    """Split `text`, leaving out sentences that are nothing but their stop."""
    found: list[Sentence] = []
    current: list[Token] = []
    for token in _tokens(_normalise(text)):
        current.append(token)
        longest = _LONG_SENTENCE if token.word == "," else _LONGEST_SENTENCE
        if token.word in _STOPS or len(current) > longest:
            found.append(tuple(current))
            current = []
    found.append(tuple(current))
    return tuple(sentence for sentence in found if sentence and sentence[0].word not in _STOPS)


def renamed(text: str, name: Callable[[str], str]) -> str:
    """The text without its styling, and with each seat under the name that is given for it."""
    named = re.sub(_SEAT, lambda seat: f" {name(_seat(*seat.groups('')))}", _normalise(text))
    return " ".join(named.split())


def _seat(*numbers: str) -> str:
    """From the groups of `_SEAT`, of which one is filled."""
    number = "".join(numbers)
    return f"P{_NUMBERS.get(number, number)}"


def _normalise(text: str) -> str:
    text = _STYLING.sub("", unicodedata.normalize("NFKC", text).casefold()).translate(_MARKS)
    if not text.isprintable():
        text = "".join(c for c in text if unicodedata.category(c) != "Cf")
    text = _CONTRACTION.sub(lambda match: _CONTRACTIONS[match[0]], _IS.sub(r"\1 is", text))
    return re.sub(r"\.{2,}", ",", text).replace("\n", " . ")


def _tokens(text: str) -> Iterator[Token]:
    """Read the longest listed phrase at each point, or else one word or character."""
    pieces = [piece or _seat(*numbers) for *numbers, piece in _PIECE.findall(text)]
    stems = tuple(map(_stem, pieces))
    concepts, prefixes = _lexicon()
    start = 0
    while start < len(stems):
        end = reach = start + 1
        while reach < len(stems) and stems[start:reach] in prefixes:
            reach += 1
            if stems[start:reach] in concepts:
                end = reach
        yield _token(stems[start:end])
        start = end


@lru_cache(maxsize=16384)
def _token(stems: tuple[str, ...]) -> Token:
    word = "_".join(stems)
    concept = SEAT if word[0] == "P" else _lexicon()[0].get(stems, "")
    return Token(word, concept)


@lru_cache(maxsize=16384)
def _stem(word: str) -> str:
    """Cut regular English endings, so that "vote", "votes" and "voting" meet, but not "not"."""
    word = re.sub(r"(?<=\w{3})(?<![su])s$", "", word)
    stem = re.sub(r"(?<=\w{3})(?:ing|(?<!e)ed|e)$", "", word)
    if stem != word and re.fullmatch(r"[^aeiou]+[aeiou][^aeiouwxy]", stem):
        return stem + "e"
    return re.sub(r"(?<=\w\w([bdgmnpt]))\1$", "", stem)


@cache
def _lexicon() -> tuple[dict[tuple[str, ...], str], set[tuple[str, ...]]]:
    """The concept of each listed phrase, and every way that a longer phrase begins."""
    concepts: dict[tuple[str, ...], str] = {}
    for lang in LANGUAGES:
        source = (files(__package__) / f"concepts.{lang}.toml").read_text("utf-8")
        for concept, phrases in tomllib.loads(source).items():
            for phrase in phrases.split():
                pieces = _PIECE.finditer(phrase.replace("_", " "))
                stems = tuple(_stem(piece[0]) for piece in pieces)
                if concepts.setdefault(stems, concept) != concept:
                    raise ValueError(f"{phrase} is listed under {concepts[stems]} and {concept}")
    return concepts, {phrase[:end] for phrase in concepts for end in range(1, len(phrase))}
