"""The hunter: takes one player along when attacked or exiled."""

from wolfagents.engine.asks import Ask, Move, Option, Script
from wolfagents.engine.game import Plan
from wolfagents.games.werewolf.offline.mind import Mind
from wolfagents.games.werewolf.roles.base import Role
from wolfagents_tools.werewolf import Shoot


class Hunter(Role):
    name = "hunter"
    powers = (Shoot,)

    def on_death(self, cause: str) -> Script[None]:
        village = self.village
        if cause not in ("attacked", "exiled") or not village.alive:
            return
        fire = Option(Shoot, {"target": village.alive}, spends=True)
        move = yield from self.ask("shoot", fire, Option(Shoot, {"target": [None]}))
        if move.target:
            shown = {self.seat: self.name}
            yield from village.die_by_day(move.target, "shot", answers=self.seat, roles=shown)

    @classmethod
    def plan_power(cls, mind: Mind, ask: Ask) -> Plan:
        suspect = mind.suspect(ask.targets)
        p = mind.odds[suspect]
        if p < 0.45:
            return Plan(
                Move("shoot", {"target": None}), mind.say("hold_fire", seat=suspect, p=p), 1 - p
            )
        reasoning = mind.because(suspect, mind.say("shoot", seat=suspect, p=p))
        return Plan(Move("shoot", {"target": suspect}), reasoning, p)
