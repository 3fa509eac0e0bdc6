"""Draws sentences from the grammars in this folder.

A grammar is a list of `[rule]` headings, each followed by its alternatives, one a line. In a line,
`$rule` expands a rule and `{a|b}` picks a branch. Seats (`<me>`, `<mate>`, `<victim>`, and `<x>`
for anyone) and a frame's `@` are left for the caller to fill.
"""

import re
from importlib.resources import files
from random import Random

_CHOICE = re.compile(r"\{([^{}]*)\}")
_RULE = re.compile(r"\$([a-z_]+)\$")


class Grammar:
    """One language's rules."""

    def __init__(self, lang: str, rng: Random) -> None:
        self._rng = rng
        self._rules: dict[str, list[str]] = {}
        source = (files(__package__) / f"grammar.{lang}.txt").read_text("utf-8")
        for line in source.splitlines():
            if heading := re.fullmatch(r"\[([a-z_.]+)\]", line):
                alternatives = self._rules[heading[1]] = []
            elif line and not line.startswith("#"):
                # Close each name, or it would run into the text of a chosen branch.
                alternatives.append(re.sub(r"\$[a-z_]+", r"\g<0>$", line))

    def draw(self, *rules: str) -> str:
        """Expand one of `rules`."""
        text = self._rng.choice(self._rules[self._rng.choice(rules)])
        while "{" in text:
            text = _CHOICE.sub(lambda choice: self._rng.choice(choice[1].split("|")), text)
        return _RULE.sub(lambda rule: self.draw(rule[1]), text)
