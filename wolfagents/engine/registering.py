"""A role or a game joins its registry by being defined, whether it is ours or a plugin's."""

import re
from typing import Any

from wolfagents.errors import ConfigError


def register(registry: dict[str, Any], kind: str, cls: Any) -> None:
    """A class with no name is only a base for others."""
    if (name := getattr(cls, "name", None)) is None:
        return
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise ConfigError(f"The {kind} {_where(cls)} needs a `name` in small letters, a to z.")
    # A module that is run again, as in a notebook, defines the same class anew.
    if name in registry and _where(registry[name]) != _where(cls):
        raise ConfigError(
            f"The {kind} name {name!r} belongs to {_where(registry[name])}. "
            f"Give {_where(cls)} a `name` of its own."
        )
    registry[name] = cls


def _where(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"
