"""Cupid: links two lovers on the first night."""

from wolfagents.engine.asks import Ask, Move, Option, Script, seat_order
from wolfagents.engine.events import Seat
from wolfagents.engine.game import Plan
from wolfagents.games.werewolf.offline.mind import Mind
from wolfagents.games.werewolf.roles.base import DUSK, Role
from wolfagents.games.werewolf.village import Night
from wolfagents_tools.werewolf import Link


class Cupid(Role):
    name = "cupid"
    powers = (Link,)
    hour = DUSK
    lovers: tuple[Seat, ...] = ()

    def act(self, night: Night) -> Script[None]:
        if self.lovers:
            return
        village = self.village
        anyone = Option(Link, {"target": village.alive, "partner": village.alive}, distinct=True)
        move = yield from self.ask("link", anyone)
        self.lovers = tuple(sorted((move.target, move.args["partner"]), key=seat_order))
        first, second = self.lovers
        mixed = village.players[first].wolf != village.players[second].wolf
        if mixed:
            for seat in (self.seat, *self.lovers):
                village.players[seat].side = "lovers"
        facts = {first: {"loves": second}, second: {"loves": first}}
        # Each must know which side it now plays for; the lovers aren't told who Cupid is.
        self.answer("linked", lovers=list(self.lovers), mixed=mixed, facts=facts)
        village.tell(self.lovers, "in_love", allies=list(self.lovers), mixed=mixed, facts=facts)

    def takes_along(self, deaths: dict[Seat, str]) -> dict[Seat, str]:
        return dict.fromkeys(self.lovers, "heartbreak") if deaths.keys() & self.lovers else {}

    @classmethod
    def plan_power(cls, mind: Mind, ask: Ask) -> Plan:
        first, second = mind.rng.sample([seat for seat in ask.targets if seat != mind.me], 2)
        reasoning = mind.say("link", first=first, second=second)
        return Plan(Move("link", {"target": first, "partner": second}), reasoning, 0.5)
