"""Finds a player's own secret word in a clue, however it is disguised."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

import simplemma
from anyascii import anyascii

from wolfagents.engine.secrets import Secrets

_HAN = "\u3400-\u9fff"
# Digits and signs count as letters inside a word only: "p1zz@" is one word, "pizza!" ends at "a".
_WORD = re.compile(rf"[@$]?[^\W_{_HAN}]+(?:[@$!|*€¢]+[^\W_{_HAN}]+)*[@$]?")
_CLITIC = re.compile(r"(?<=\w\w)['’](?:s|t|d|re|ll|ve)\b")
_CLAUSE_END = re.compile(r"[,;:!?。]")


def find_leak(secrets: Secrets, text: str) -> str | None:
    """Return "secret_word" if `text` holds the speaker's own word or a telling half of it."""
    word, text = _fold(secrets.word or ""), _fold(text)
    letters = "".join(filter(str.isalnum, word))
    if not letters:
        return None
    if re.search(f"[{_HAN}]", letters):
        found = _in_characters(letters, text) or _in_pinyin(letters, text)
        found = found or any(_in_characters(half, text) for half in _chinese_halves(letters))
    else:
        found = any(_in_letters(part, text) for part in (letters, *_english_halves(word)))
    return "secret_word" if found else None


def _fold(text: str) -> str:
    """Drop case, width, accents and invisible characters."""
    parts = unicodedata.normalize("NFKD", text).casefold()
    return "".join(c for c in parts if unicodedata.category(c) not in ("Mn", "Cf"))


@cache
def _language(lang: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / f"leak_words.{lang}.toml").read_text("utf-8"))


@cache
def _listed(lang: str, name: str) -> frozenset[str]:
    return frozenset(_language(lang)[name].split())


def _english_halves(word: str) -> list[str]:
    """Those that tell: "polar" gives "polar bear" away, but "hot" says little of "hot dog"."""
    parts = re.findall(r"[^\W_]{3,}", _CLITIC.sub("", word))
    plain = _listed("en", "plain_halves") | _listed("en", "function_words")
    return [part for part in parts if plain.isdisjoint((part, _lemma(part)))] if " " in word else []


def _chinese_halves(word: str) -> list[str]:
    """Where it splits into two words, as 北极熊 does, those longer than one character."""
    if len(word) < 3:
        return []

    import rjieba

    splits = [(word[:cut], word[cut:]) for cut in range(1, len(word))]
    halves = {half for split in splits if all(map(rjieba.has_word, split)) for half in split}
    return [half for half in halves - _listed("zh", "plain_halves") if len(half) > 1]


def _in_letters(word: str, text: str) -> bool:
    stems = {word, _lemma(word)}
    for pieces in _runs(text, len(word) + 4):
        joined = "".join(pieces)
        for stem in stems:
            plain = _undisguise(joined, stem)
            if plain == stem or (len(pieces) > 1 and plain in (stem + "s", stem + "es")):
                return True
            if len(pieces) == 1 and _built_on(stem, plain):
                return True
        # "polar bears", "sweet potatoes", "wisdom teeth"
        if "".join([*pieces[:-1], _lemma(pieces[-1])]) in stems:
            return True
    return False


def _runs(text: str, longest: int) -> Iterator[list[str]]:
    """Yield each word, and each run of neighbours that could be one word pulled apart."""
    text = _CLITIC.sub("", text)
    words = list(_WORD.finditer(text))
    for start, first in enumerate(words):
        pieces = [first[0]]
        yield pieces
        for last in words[start + 1 : start + longest]:
            pieces = [*pieces, last[0]]
            if sum(map(len, pieces)) > longest:
                break
            if not _is_plain_phrase(pieces, text[first.start() : last.end()]):
                yield pieces


def _is_plain_phrase(pieces: list[str], written: str) -> bool:
    """Tell "meet me at noon" and "a car, pet included" from "can dle" and "m e a t"."""
    if not all(map(_is_word, pieces)) or "-" in written:
        return False
    common = _listed("en", "function_words")
    return len(pieces) == 2 and (bool(_CLAUSE_END.search(written)) or not common.isdisjoint(pieces))


def _undisguise(written: str, word: str) -> str:
    """Put `word` back where `written` spells it with look-alikes or stretched letters."""
    return _disguises(word).sub(word, written, count=1)


@cache
def _disguises(word: str) -> re.Pattern[str]:
    look_alikes = _language("en")["look_alikes"]
    letters = [f"[{re.escape(c + look_alikes.get(c, ''))}*]" for c in word]
    # A letter typed three times or more is stretched; typed twice, it makes another word.
    return re.compile("".join(f"{c}(?:{c}{{2,9}})?" for c in letters))


def _built_on(stem: str, written: str) -> bool:
    """Is `written` an inflection of `stem`, a derivative, or a compound with it?"""
    lemma = _lemma(written)
    if stem == lemma or written == re.sub("fe?$", "ves", stem):
        return True
    if lemma in _listed("en", "opaque"):
        return False
    roots = {stem, stem + stem[-1], stem.removesuffix("e") if len(stem) > 3 else stem}
    for root, ending in product(roots, _listed("en", "endings")):
        if written == root + ending:  # But "caring" is built on "care", not on "car".
            return not (root == stem and ending in ("ed", "ing") and _is_word(stem + "e"))
    halves = [lemma.removeprefix(stem)] if lemma.startswith(stem) else []
    if lemma.endswith(stem) and stem not in _listed("en", "false_tails"):
        halves.append(lemma.removesuffix(stem))
    return any(map(_is_word, set(halves) - _listed("en", "function_words")))


def _lemma(word: str) -> str:
    return simplemma.lemmatize(word, lang="en").lower()


def _is_word(letters: str) -> bool:
    if len(letters) > 3:
        return simplemma.is_known(letters, lang="en")
    return letters in _listed("en", "short_halves") or letters in _listed("en", "function_words")


def _in_pinyin(word: str, text: str) -> bool:
    # One syllable is too often an English word, or another character's sound.
    sound = anyascii(word).lower()
    return len(word) > 1 and any("".join(run) == sound for run in _runs(text, len(sound)))


def _in_characters(word: str, text: str) -> bool:
    text = "".join(_simplified(char, word) for char in text)
    spelled = re.compile(r"[\W_]{0,6}".join(map(re.escape, word)))
    places = list(spelled.finditer(text))
    if not places and not ("字" in text and set(word) <= set(text)):
        return False

    import rjieba  # Loads its dictionary, which most games never need.

    tokens = rjieba.cut(text, False)
    if not places:  # "第一个字是蜡，第二个字是烛"
        return set(word) <= set(tokens)
    token_at = [(token, offset) for token in tokens for offset in range(len(token))]
    return not all(_is_chance(word, place, token_at) for place in places)


def _simplified(char: str, word: str) -> str:
    """Read a traditional or variant character as the character of `word` that sounds the same."""
    if char in word or char.encode("gb2312", "ignore"):
        return char
    return next((own for own in word if anyascii(own) == anyascii(char)), char)


def _is_chance(word: str, place: re.Match[str], token_at: list[tuple[str, int]]) -> bool:
    """Do the characters at `place` belong to other words, as 面包 does in 里面包着?"""
    import rjieba

    (first, first_offset), (last, last_offset) = token_at[place.start()], token_at[place.end() - 1]
    if len(word) == 1:
        return first in _listed("zh", "opaque")
    if len(word) > 2:
        return False
    taken = [first_offset > 0, last_offset < len(last) - 1]
    if place[0] != word:
        return any(taken) if _CLAUSE_END.search(place[0]) else all(taken)
    if last_offset == 0:
        return any(taken)
    # The segmenter will strand 里 to keep 面包 whole, though 里面 is by far the commoner word.
    before = token_at[place.start() - 1][0] if place.start() and not first_offset else ""
    rival = before + word[0]
    return (
        len(before) == 1
        and rjieba.has_word(rival)
        and rjieba.suggest_freq(rival) > max(2000, rjieba.suggest_freq(word))
    )
