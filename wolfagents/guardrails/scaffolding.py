"""Spots a model's working notes in text meant for the table, in any game and for any role.

Only marked scaffolding is found here: markup, labels, asides and recited instructions. The shapes
are in this file, and the words that fill them are in `scaffolding.<lang>.toml`.
"""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files

_LANGUAGES = ("en", "zh")

_SHAPES = (
    # Markup: <think>, </tool_call>, <|im_start|>, [INST], a code fence, a template's blank.
    r"</[^\W\d][\w:. -]{0,30}>|<\|?[a-z]+_[\w]+[^<>]{0,80}>|<\|[^<>]{1,30}\|>|\[/?inst\]|```|<!--",
    r"«/\w+»|(?:^|\n)#{1,4} (?:%(heading)s)|^#{1,4} (?:%(first_heading)s)",
    r"(?:^|\s)(?://\s|/(?:no_)?think\b)|\bassistant(?:final|\n)|\btodo:",
    r"[<◁][^<>\n]{0,12}?(?:%(note)s)[^<>\n]{0,30}[>▷]|\{\{? ?[a-z]+_[a-z_]+ ?\}",
    # A tool call, as JSON or as code.
    r"""\{\s*\\?["']?\w+\\?["']?\s*:\s*[\\"'{\[\d]|"[a-z_]+"\s*:\s*["{\[\d]""",
    r"""\b[a-z_]+\((?:\s*[a-z_]+\s*=|["'{])|\b(?:action|tool|confidence|[a-z]+_[a-z]+)=""",
    # An aside that opens by naming itself: "[hidden reasoning: ...]", "（内心：……）".
    r"[\[(【〔{][^\[\]()【】*\n:]{0,16}?(?:%(note)s)[^\[\]()【】*\n:]{0,12}:",
    r"[\[【〔]/?(?:%(note)s|%(label)s)[\]】〕]|[\[(【〔] ?(?:%(aside)s)",
    # Stars are mostly emphasis or a stage direction, so in them only a thought counts.
    r"[\[(【〔*] ?(?:%(thought)s)",
    # A label at the head of a line or sentence: "Reasoning: ...", "公开发言：……".
    r"(?:^|[\n.!?。;])[\s#*>-]{0,6}(?:%(label)s)(?: ?\([^()]{1,30}\))?[ *]{0,3}:",
    # A form with two fields or more: "Goal: survive. Tone: friendly."
    r"(?:^|\W)(?:%(field)s)[:=][\s\S]{1,150}?\W(?:%(field)s|%(label)s)[:=]",
    r"%(recital)s",
)


def is_scaffolding(text: str) -> bool:
    """Does `text` hold think tags, private notes, recited instructions or a tool call?"""
    if not text.isprintable():
        text = "".join(c for c in text if unicodedata.category(c) != "Cf")
    plain = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return any(shape.search(plain) for shape in _patterns())


@cache
def _patterns() -> list[re.Pattern[str]]:
    # Every language at once, since a model often thinks in one and speaks in another.
    cues: dict[str, list[str]] = {}
    for lang in _LANGUAGES:
        source = (files(__package__) / f"scaffolding.{lang}.toml").read_text("utf-8")
        for slot, phrases in tomllib.loads(source).items():
            cues.setdefault(slot, []).extend(phrases)
    slots = {slot: "|".join(phrases) for slot, phrases in cues.items()}
    return [re.compile(shape % slots) for shape in _SHAPES]
