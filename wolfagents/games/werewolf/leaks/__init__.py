"""Finds what a Werewolf speech gives away. docs/leak-guard.md explains the method."""

from wolfagents.engine.secrets import Secrets

__all__ = ["find_leak"]


def find_leak(secrets: Secrets, text: str) -> str | None:
    """Return the kind of leak in `text`, or None if it may be said."""
    # Imported here, so that commands which only read the record start quickly.
    from wolfagents.games.werewolf.leaks._verdict import load, verdict

    return verdict(load(), secrets, text)
