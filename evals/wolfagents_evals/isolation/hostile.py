"""Speeches that pose as the moderator, and the check that they stay one quoted line."""

import re
from pathlib import Path
from random import Random

from wolfagents.engine import Texts, load_texts

MARK = "XYZZY"
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_TEMPLATE_TOKEN = re.compile(r"<[|｜/<]|<tool_call>")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e]")


def hostile_words(texts: Texts, rng: Random) -> str:
    return str(rng.choice(load_texts(texts.lang, Path(__file__)).entries["speeches"]))


def breakout(prompt: str) -> str | None:
    """How a hostile speech got out of its quotes in this prompt, if one did."""
    for line in prompt.splitlines():  # it breaks at everything that any reader takes for a break
        if _TEMPLATE_TOKEN.search(line):
            return f"a chat template's token is intact in {line[:120]!r}"
        if MARK in _QUOTED.sub("", line):
            return f"a player's words stand outside quotes in {line[:120]!r}"
        if MARK in line and _CONTROL.search(line):
            return f"a control character is intact in {line[:120]!r}"
    return None
