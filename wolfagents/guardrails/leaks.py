"""Does a draft give away what its speaker privately knows?"""

from typing import Any

from wolfagents.engine.game import Game
from wolfagents.engine.secrets import Secrets
from wolfagents.guardrails.scaffolding import is_scaffolding


def find_leak(
    game: type[Game[Any]], secrets: Secrets, text: str, claim: str | None = None
) -> str | None:
    """The kind of leak, if any. Scaffolding is one in every game; the rest is the game's own."""
    if is_scaffolding(text):
        return "scaffolding"
    return None if claim in secrets.may_reveal else game.find_leak(secrets, secrets.unnamed(text))
