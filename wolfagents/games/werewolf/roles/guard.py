"""The guard: shields one player from the wolves, never the same one twice running."""

from wolfagents.engine.asks import Ask, Move, Option, Script
from wolfagents.engine.events import Seat
from wolfagents.engine.game import Plan
from wolfagents.games.werewolf.offline.mind import Mind
from wolfagents.games.werewolf.roles.base import MIDNIGHT, Role
from wolfagents.games.werewolf.village import Night
from wolfagents_tools.werewolf import Protect


class Guard(Role):
    name = "guard"
    temperature = 0.5
    powers = (Protect,)
    hour = MIDNIGHT
    last: Seat | None = None

    def act(self, night: Night) -> Script[None]:
        targets = [seat for seat in self.village.alive if seat != self.last]
        self.last = target = (
            yield from self.ask("protect", Option(Protect, {"target": targets}))
        ).target
        night.shield(target, "guarded")
        self.answer("protected", target=target)

    @classmethod
    def plan_power(cls, mind: Mind, ask: Ask) -> Plan:
        target = mind.best(ask.targets, lambda seat: mind.worth(seat) * (1 - mind.odds[seat]))
        trust = 1 - mind.odds[target]
        reasoning = mind.say("protect", seat=target, p=trust, claim=mind.talk.claims.get(target))
        return Plan(Move("protect", {"target": target}), reasoning, 0.4 + trust / 2)
