"""The names that a role or a game is built from. See docs/add-a-role.md and docs/add-a-game.md."""

from wolfagents.engine import Ask, Move, Option, Plan, Secrets, View, numbered_seats
from wolfagents.engine.asks import Script, ask, most_voted
from wolfagents.engine.decisions import Objection
from wolfagents.engine.events import ALL
from wolfagents.engine.game import Ending, Game, Moderator, Options, Persona
from wolfagents.games.werewolf.offline.mind import Mind
from wolfagents.games.werewolf.roles.base import DUSK, LATE, MIDNIGHT, Role
from wolfagents.games.werewolf.roles.werewolf import Wolf
from wolfagents.games.werewolf.village import Night
from wolfagents_tools.base import Action, Turn, move
from wolfagents_tools.fields import Confidence, Reasoning, Seat, SeatOrNobody
from wolfagents_tools.table import Speak, Vote

__all__ = [
    "ALL",
    "DUSK",
    "LATE",
    "MIDNIGHT",
    "Action",
    "Ask",
    "Confidence",
    "Ending",
    "Game",
    "Mind",
    "Moderator",
    "Move",
    "Night",
    "Objection",
    "Option",
    "Options",
    "Persona",
    "Plan",
    "Reasoning",
    "Role",
    "Script",
    "Seat",
    "SeatOrNobody",
    "Secrets",
    "Speak",
    "Turn",
    "View",
    "Vote",
    "Wolf",
    "ask",
    "most_voted",
    "move",
    "numbered_seats",
]
