"""The idiot: survives a first exile by showing the card, and votes no more."""

from wolfagents.engine.events import ALL
from wolfagents.games.werewolf.roles.base import Role


class Idiot(Role):
    name = "idiot"

    def escapes_exile(self) -> bool:
        if not self.may_vote:
            return False
        self.may_vote = False
        self.village.tell(ALL, "idiot_shown", seat=self.seat, roles={self.seat: self.name})
        return True
