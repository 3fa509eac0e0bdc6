"""The offline model at Werewolf: a rule-based reasoner that sees only its own seat's view."""

from wolfagents.games.werewolf.offline.hearing import Heard, read

__all__ = ["Heard", "read"]
