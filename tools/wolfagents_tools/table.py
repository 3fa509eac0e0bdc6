"""Tools that any game at a table may use."""

from wolfagents_tools.base import Action, Tool
from wolfagents_tools.fields import FractionPerSeat, RoleOrNothing, SeatOrNobody


class Speak(Action):
    name = "speak"
    words = ("text",)
    public = True

    text: str


class SpeakAndClaim(Speak):
    """`speak` where there are roles to claim."""

    claim: RoleOrNothing = None
    accusation: SeatOrNobody = None


class Vote(Action):
    name = "vote"

    target: SeatOrNobody


class UpdateBelief(Tool):
    """Rides in the same reply as a move, and never ends a turn."""

    name = "update_belief"

    suspicion: FractionPerSeat
