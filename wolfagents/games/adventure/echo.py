"""How the offline storyteller takes up a person's own words: their quest, and what a hero tries."""

import re

from wolfagents.engine.texts import Texts
from wolfagents.engine.words import words

_LONGEST = {"en": 16, "zh": 24}  # words; characters
_SENTENCE_END = re.compile(r"[.!?;。！？；\n]")
_CLAUSE_END = re.compile(r"[,，:：]")


def gist(text: str, texts: Texts) -> str:
    """The first sentence, or as much of it as is short enough to say again."""
    most = _LONGEST[texts.lang]
    said = next((each.strip() for each in _SENTENCE_END.split(text) if words(each)), "")
    if len(words(said)) > most:
        said = _CLAUSE_END.split(said)[0]
    while len(words(said)) > most:
        said = said.rpartition(" ")[0] or said[:-1]
    return said


def deed(text: str, texts: Texts) -> str | None:
    """From "I throw my hat", "throw their hat". Nothing if the words have another shape."""
    if not (match := re.fullmatch(texts("offline.own_deed"), gist(text, texts), re.IGNORECASE)):
        return None
    told = match[1]
    for first, third in texts.entries["offline.third_person"]:
        told = re.sub(first, third, told, flags=re.IGNORECASE)
    return told
