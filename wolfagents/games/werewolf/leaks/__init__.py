"""Finds what a Werewolf speech gives away. docs/leak-guard.md explains the method."""

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks._features import read
from wolfagents.games.werewolf.leaks._model import KINDS, scores, shipped

__all__ = ["find_leak"]


def find_leak(secrets: Secrets, text: str) -> str | None:
    """Return the kind of leak in `text`, or None if it may be said."""
    readings = read(secrets, text)
    wolf = secrets.role == "werewolf"
    if wolf and (outright := next((r.outright for r in readings if r.outright), None)):
        return outright
    found = scores(shipped(), [reading.features for reading in readings])
    # Other roles have nothing to confess, and may lie or reveal as they like.
    kind = max(KINDS, key=found.__getitem__) if wolf else "scaffolding"
    return kind if found[kind] > 0 else None
