"""Finds what a Werewolf speech gives away. docs/leak-guard.md explains the method."""

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks._model import KINDS, scores, shipped
from wolfagents.games.werewolf.leaks._reading import read

__all__ = ["find_leak"]


def find_leak(secrets: Secrets, text: str) -> str | None:
    """Return the kind of leak in `text`, or None if it may be said."""
    reading = read(secrets, text)
    if reading.outright:
        return reading.outright
    found = scores(shipped(), reading.sentences, reading.length)
    # Other roles have nothing to confess, and may lie or reveal as they like.
    kind = max(KINDS, key=found.__getitem__) if secrets.role == "werewolf" else "scaffolding"
    return kind if found[kind] > 0 else None
