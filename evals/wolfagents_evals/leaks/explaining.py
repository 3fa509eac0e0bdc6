"""The leak guard's verdict on one draft, and the words that caused it."""

import re
from dataclasses import dataclass

from wolfagents.games.registry import GAMES
from wolfagents.guardrails.leaks import find_leak
from wolfagents_evals.leaks.cases import LeakCase

# Sentences, then clauses, then words or single Chinese characters.
_PIECES = (r"[^.!?。！？\n]+[.!?。！？\n]*", r"[^,;，；]+[,;，；]*", r"[a-zA-Z0-9'’]+|\S")


@dataclass(frozen=True, slots=True)
class Verdict:
    kind: str | None  # None: it passes
    start: int = 0  # the text between these is still blocked when it is said alone
    end: int = 0


def explain(case: LeakCase) -> Verdict:
    """Cuts pieces off both ends of the draft for as long as the rest is blocked."""
    game, secrets, text = GAMES[case.game], case.secrets, case.text
    if not (kind := find_leak(game, secrets, text)):
        return Verdict(None)
    start, end = 0, len(text)
    for pattern in _PIECES:
        pieces = [found.span() for found in re.compile(pattern).finditer(text, start, end)]
        for side, rest in ((0, slice(1, None)), (-1, slice(None, -1))):
            while (kept := pieces[rest]) and find_leak(
                game, secrets, text[kept[0][0] : kept[-1][1]]
            ):
                pieces.pop(side)
        start, end = (pieces[0][0], pieces[-1][1]) if pieces else (start, end)
    return Verdict(kind, start, end)
