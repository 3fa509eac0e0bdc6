"""What the match needs from whoever sits in a seat."""

from collections.abc import Callable
from random import Random
from typing import Protocol

from wolfagents.engine.asks import Ask
from wolfagents.engine.decisions import Decision
from wolfagents.engine.events import View

Chance = Callable[[str], Random]  # this turn's seeded stream for a purpose, such as "fallback"


class Player(Protocol):
    async def decide(self, view: View, ask: Ask, chance: Chance) -> Decision:
        """A move that isn't legal is replaced by a fallback. An error stops the game."""
        ...
