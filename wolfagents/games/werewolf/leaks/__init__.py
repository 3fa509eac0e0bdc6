"""Finds what a Werewolf speech gives away. docs/leak-guard.md explains the method."""

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks import _model, _network
from wolfagents.games.werewolf.leaks._reading import read

__all__ = ["find_leak"]

_HARMLESS = -4.0  # The networks seldom overturn a linear score this low, and they cost time.


def find_leak(secrets: Secrets, text: str) -> str | None:
    """Return the kind of leak in `text`, or None if it may be said."""
    reading = read(secrets, text)
    if reading.outright:
        return reading.outright
    wolf = secrets.role == "werewolf"
    linear = _model.log_odds(_model.shipped(), reading.sentences)
    if _model.verdict([linear], wolf, reading.length)[1] < _HARMLESS:
        return None
    networks = _network.log_odds(_network.shipped(), reading.words)
    kind, score = _model.verdict([linear, networks], wolf, reading.length)
    return kind if score > _model.THRESHOLD else None
