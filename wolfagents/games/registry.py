"""Every game that can be played, by name."""

from typing import Any

from wolfagents.engine.game import Game
from wolfagents.games.adventure.game import Adventure
from wolfagents.games.undercover.game import Undercover
from wolfagents.games.werewolf.game import Werewolf

GAMES: dict[str, type[Game[Any]]] = {
    "werewolf": Werewolf,
    "undercover": Undercover,
    "adventure": Adventure,
}
DEFAULT_GAME = "werewolf"
