"""The seer: learns one player's side each night."""

from wolfagents.engine.asks import Ask, Move, Option, Script
from wolfagents.engine.events import Seat, View
from wolfagents.engine.game import Plan
from wolfagents.games.werewolf.offline import talk
from wolfagents.games.werewolf.offline.mind import Clue, Mind
from wolfagents.games.werewolf.roles.base import MIDNIGHT, Role
from wolfagents.games.werewolf.village import Night
from wolfagents_tools.werewolf import CheckIdentity


class Seer(Role):
    name = "seer"
    temperature = 0.3
    powers = (CheckIdentity,)
    hour = MIDNIGHT

    def act(self, night: Night) -> Script[None]:
        targets: list[Seat | None] = [*self.village.others(self.seat)]
        if self.village.options.seer_may_pass:
            targets.append(None)
        target = (yield from self.ask("check", Option(CheckIdentity, {"target": targets}))).target
        if target:
            wolf = self.village.players[target].wolf
            facts = {target: {"checked": "found_wolf" if wolf else "found_good"}}
            self.answer("check_result", target=target, wolf=wolf, facts=facts)

    @classmethod
    def knows(cls, view: View) -> list[Clue]:
        return [Clue.check(seat, wolf) for seat, wolf in _checks(view).items()]

    @classmethod
    def plan_power(cls, mind: Mind, ask: Ask) -> Plan:
        """Check whoever is closest to even odds, since that answer teaches the most."""
        known = _checks(mind.view)
        target = mind.best(ask.targets, lambda s: -abs(mind.odds[s] - 0.5) - (s in known))
        reasoning = mind.say("check", seat=target, p=mind.odds[target])
        return Plan(
            Move("check_identity", {"target": target}), mind.because(target, reasoning), 0.8
        )

    @classmethod
    def plan_speech(cls, mind: Mind, ask: Ask) -> Plan:
        checks = _checks(mind.view)
        if any(wolf and seat in mind.alive for seat, wolf in checks.items()):
            why = "reveal_wolf"
        elif any(role == cls.name and seat != mind.me for seat, role in mind.talk.claims.items()):
            why = "reveal_rival"
        elif mind.round > 1 or mind.cornered(ask) or mind.me in mind.talk.claims:
            why = "reveal_late"
        elif len(mind.talk.today) < len(mind.alive) - 1 or ask.prompt == "campaign":
            why = "reveal_early"  # those still to speak could turn the vote, with no reply
        else:
            return talk.speech(mind, motive=mind.say("hold_back"))
        motive = "" if mind.me in mind.talk.reports else mind.say(why)
        return talk.speech(mind, claim=cls.name, reports=checks, motive=motive)


def _checks(view: View) -> dict[Seat, bool]:
    return {check["target"]: check["wolf"] for check in view.all("check_result")}
