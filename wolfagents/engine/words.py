"""Counting and comparing words, in languages with and without spaces."""

import re
from functools import lru_cache
from itertools import pairwise

_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+(?:['’][a-z]+)?")


@lru_cache(maxsize=1024)
def words(text: str) -> tuple[str, ...]:
    """The words of a text, in lower case. Each Chinese character counts as one."""
    return tuple(_WORD.findall(text.lower()))


def likeness(first: str, second: str) -> float:
    """The share of neighbouring word pairs that two texts have in common, from 0 to 1."""
    a, b = _pairs(first), _pairs(second)
    return 2 * len(a & b) / (len(a) + len(b))


def share_repeated(text: str, source: str) -> float:
    """The share of the source's neighbouring word pairs that the text has too."""
    return len(_pairs(text) & _pairs(source)) / len(_pairs(source))


@lru_cache(maxsize=1024)
def _pairs(text: str) -> frozenset[str]:
    return frozenset(map(" ".join, pairwise(("", *words(text), ""))))
