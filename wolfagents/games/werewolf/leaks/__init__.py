"""Finds what a Werewolf speech gives away."""

from functools import cache
from importlib.resources import files

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks._features import describe

__all__ = ["find_leak"]

_KINDS = ("confession", "teammate", "night_knowledge", "private_quote", "scaffolding")


def find_leak(secrets: Secrets, text: str) -> str | None:
    """Return the kind of leak in `text`, or None if it may be said."""
    weights = _weights()
    kinds = _KINDS if secrets.role == "werewolf" else ("scaffolding",)
    worst, found = 0.0, None
    for features in describe(secrets, text):
        rows = [weights[name] for name in ("bias", *features) if name in weights]
        for kind, score in zip(_KINDS, map(sum, zip(*rows, strict=True)), strict=True):
            if kind in kinds and score > worst:
                worst, found = score, kind
    return found


@cache
def _weights() -> dict[str, list[float]]:
    lines = (files(__package__) / "weights.tsv").read_text("utf-8").splitlines()
    return {name: list(map(float, row)) for name, *row in (line.split("\t") for line in lines)}
