"""The witch: one heal and one poison. She acts last, so she can be shown the victim."""

from wolfagents.engine.asks import Ask, Move, Option, Script
from wolfagents.engine.events import Seat, View
from wolfagents.engine.game import Plan
from wolfagents.games.werewolf.offline.mind import Clue, Mind
from wolfagents.games.werewolf.roles.base import LATE, Role
from wolfagents.games.werewolf.village import Night
from wolfagents_tools.werewolf import UsePotion


class Witch(Role):
    name = "witch"
    temperature = 0.6
    powers = (UsePotion,)
    hour = LATE
    potions: tuple[str, ...] = ("heal", "poison")

    def act(self, night: Night) -> Script[None]:
        options = self.village.options
        if "heal" in self.potions or options.witch_always_sees_victim:
            self.village.tell((self.seat,), "victim_shown", target=night.attacked)
        while self.potions:
            choices = self._choices(night)
            legal = {each.choices["potion"][0]: each.choices["target"] for each in choices}
            move = yield from self.ask("potion", *choices, potions=self.potions, legal=legal)
            potion = move.args["potion"]
            self.potions = tuple(held for held in self.potions if held != potion)
            facts = {self.seat: {"potions": list(self.potions)}}
            self.answer("potion_used", potion=potion, target=move.target, facts=facts)
            if potion == "heal":
                night.shield(move.target, "healed")
            elif potion == "poison":
                night.doomed[move.target] = "poisoned"
            if potion == "none" or not options.witch_both_potions:
                return

    def _choices(self, night: Night) -> list[Option]:
        self_heal = self.village.options.witch_self_heal
        may_heal_self = self_heal == "always" or (
            self_heal == "first_night" and self.village.moderator.round == 1
        )
        targets: dict[str, list[Seat]] = {"heal": [], "poison": self.village.others(self.seat)}
        if night.attacked and (night.attacked != self.seat or may_heal_self):
            targets["heal"] = [night.attacked]
        return [
            Option(UsePotion, {"potion": [potion], "target": targets[potion]}, spends=True)
            for potion in self.potions
            if targets[potion]
        ] + [Option(UsePotion, {"potion": ["none"], "target": [None]})]

    @classmethod
    def knows(cls, view: View) -> list[Clue]:
        victims = [shown["target"] for shown in view.all("victim_shown")]
        return [Clue(seat, 0.05, "was_attacked") for seat in victims if seat]

    @classmethod
    def plan_power(cls, mind: Mind, ask: Ask) -> Plan:
        legal = {option.choices["potion"][0]: option.choices["target"] for option in ask.options}

        def use(potion: str, target: Seat | None, reasoning: str, confidence: float) -> Plan:
            return Plan(
                Move("use_potion", {"potion": potion, "target": target}), reasoning, confidence
            )

        if "heal" in legal and mind.odds[victim := legal["heal"][0]] < 0.4:
            reasoning = mind.say("heal_self" if victim == mind.me else "heal", seat=victim)
            return use("heal", victim, reasoning, 0.95 - mind.odds[victim])
        suspect = mind.suspect()
        p = mind.odds[suspect]
        if "poison" in legal and p >= 0.6:
            return use(
                "poison", suspect, mind.because(suspect, mind.say("poison", seat=suspect, p=p)), p
            )
        return use("none", None, mind.say("keep_potions", seat=suspect, p=p), 0.6)
