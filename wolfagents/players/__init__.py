"""Who can sit in a seat. Each gets a view and an ask, and the match checks what it returns."""

from wolfagents.players.forms import Choice, Field, form
from wolfagents.players.human import SPEECH_LIMIT, HumanPlayer, Pending
from wolfagents.players.player import Chance, Player

__all__ = ["SPEECH_LIMIT", "Chance", "Choice", "Field", "HumanPlayer", "Pending", "Player", "form"]
