"""What a passage may not do: tell the secret early, or speak for another character."""

import re
from itertools import pairwise

from wolfagents.engine.events import View
from wolfagents.engine.secrets import Secrets
from wolfagents.engine.texts import Texts
from wolfagents.engine.words import words

_TOLD = {"en": 0.7, "zh": 0.45}  # the share of the secret's terms that gives it away
_SENTENCE_END = re.compile(r"[.!?。！？]")


def find_leak(secrets: Secrets, text: str) -> str | None:
    """Finds the secret in its own words, reordered or inflected. A paraphrase needs the judge."""
    secret = _terms(secrets.word or "")
    said = {term for line in secrets.public for term in _terms(line)}
    for first, second in pairwise([*_SENTENCE_END.split(text), ""]):
        shared = secret & (_terms(first) | _terms(second))
        # Naming the story's people and places is fine: something new must be told too.
        news = shared - said or secret <= said
        if shared and news and len(shared) >= _TOLD[secrets.lang] * len(secret):
            return "secret"
    return None


def spoken_for(view: View, text: str, texts: Texts) -> str | None:
    """The other character, if any, whose words or choices the passage supplies."""
    names = {"P1": texts.name("storyteller"), **view.all("party")[0]["names"]}
    for seat, name in names.items():
        who = f"(?<![A-Za-z])(?:{re.escape(name)}|{seat})"
        if seat != view.seat and any(
            re.search(pattern.replace("WHO", who), text, re.IGNORECASE | re.MULTILINE)
            for pattern in texts.entries["patterns.speaks_for"]
        ):
            return str(name)
    return None


def _terms(text: str) -> set[str]:
    """Stems of the longer words; in Chinese, pairs of characters."""
    tokens = words(text)
    stems = {word[:5].removesuffix("s") for word in tokens if word.isascii() and len(word) > 3}
    return stems | {a + b for a, b in pairwise(tokens) if not (a.isascii() or b.isascii())}
