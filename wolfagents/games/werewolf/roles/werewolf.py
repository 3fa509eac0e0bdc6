"""The werewolf: the pack agrees on a victim each night."""

from collections.abc import Sequence

from wolfagents.engine.asks import Ask, Move, Option, Script, ask, seat_order
from wolfagents.engine.events import Seat, View
from wolfagents.engine.game import Plan
from wolfagents.games.werewolf.offline.mind import Clue, Mind
from wolfagents.games.werewolf.offline.wolf import Schemer
from wolfagents.games.werewolf.options import WerewolfOptions
from wolfagents.games.werewolf.roles.base import MIDNIGHT, ROLES, Role
from wolfagents.games.werewolf.village import WOLVES, Night
from wolfagents_tools.base import Action
from wolfagents_tools.werewolf import Kill, Negotiate, SelfDestruct

Ideas = dict[str, str | None]  # one wolf's, for the next day
_IDEAS = ("cover", "push")


class Wolf(Role):
    name = "werewolf"
    temperature = 0.9
    powers = (Negotiate, Kill)
    wolf = True
    side = WOLVES
    hour = MIDNIGHT

    @classmethod
    def tools(cls, options: WerewolfOptions) -> Sequence[type[Action]]:
        return (*cls.powers, SelfDestruct) if options.self_destruct else cls.powers

    @property
    def pack(self) -> tuple[Seat, ...]:
        return tuple(player.seat for player in self.village.living if player.wolf)

    def begin(self) -> None:
        roles = {seat: self.village.players[seat].name for seat in self.pack}
        self.village.tell((self.seat,), "pack", wolves=list(roles), roles=roles)

    def act(self, night: Night) -> Script[None]:
        village, pack = self.village, self.pack
        if self.seat != pack[0]:
            return  # the lead wolf runs the pack's night
        prey: list[Seat | None] = [seat for seat in village.alive if seat not in pack]
        if village.options.free_attack:
            prey = [*village.alive, None]
        ideas: dict[Seat, Ideas] = {seat: {} for seat in pack}
        if len(pack) > 1:
            prey = [(yield from self._agree(pack, prey, ideas))]
        night.attacked = (yield from self.ask("kill", Option(Kill, {"target": prey}))).target
        village.tell(pack, "attack", target=night.attacked, answers=self.seat)
        self._settle_tomorrow(ideas, night.attacked)

    def _agree(
        self, pack: tuple[Seat, ...], prey: list[Seat | None], ideas: dict[Seat, Ideas]
    ) -> Script[Seat | None]:
        """The victim. Each wolf's `ideas` for tomorrow are filled in on the way."""
        village, moderator = self.village, self.village.moderator
        wishes: dict[Seat, Seat | None] = {}

        def put(seat: Seat, prompt: str, targets: list[Seat | None]) -> Ask:
            tomorrow = {"cover": village.role_names, "push": village.alive}
            option = Option(Negotiate, {"target": targets}, extras=dict(tomorrow))
            return Ask(seat, prompt, [option], plans=prompt == "negotiate")

        def propose(seat: Seat, move: Move) -> None:
            wishes[seat] = move.target
            ideas[seat] = {name: move.args.get(name) or ideas[seat].get(name) for name in _IDEAS}
            said = {"text": move.text, "target": move.target, **ideas[seat]}
            moderator.tell(pack, "proposal", speaker=seat, **said)

        def differing() -> list[Seat | None]:
            return sorted(set(wishes.values()), key=lambda seat: seat_order(seat or ""))

        def log(cause: str, outcome: str) -> None:
            named = ", ".join(seat or "-" for seat in differing())
            moderator.intervene("disagreement", cause, outcome, named)

        moves = yield [put(seat, "negotiate", prey) for seat in pack]
        for seat in pack:
            propose(seat, moves[seat])
        if len(proposed := differing()) > 1 and village.options.logs_first_split:
            log("proposals_differ", "second_round")
        for seat in pack:
            if len(differing()) > 1:
                propose(seat, (yield from ask(put(seat, "confirm", proposed))))
        if len(differing()) == 1:
            return differing()[0]
        log("still_differ", "drawn")
        victim = moderator.rng.choice(list(wishes.values()))
        moderator.tell(pack, "victim_drawn", target=victim)
        return victim

    def _settle_tomorrow(self, ideas: dict[Seat, Ideas], victim: Seat | None) -> None:
        """The pack's plan for the day, which binds nobody. Where ideas clash, the earlier seat's
        stands: one wolf claims each special role, and all push the seat that most of them named."""
        covers: dict[Seat, str] = {}
        for seat, idea in ideas.items():
            if (role := idea.get("cover")) and (ROLES[role].plain or role not in covers.values()):
                covers[seat] = role
        named = (idea.get("push") for idea in ideas.values())
        pushed = [each for each in named if each not in (None, victim)]
        if covers or pushed:
            push = max(pushed, key=pushed.count, default=None)
            self.village.tell(tuple(ideas), "day_plan", covers=covers, push=push)

    def in_place_of_speaking(self) -> Sequence[Option]:
        return [Option(SelfDestruct, spends=True)] if self.village.options.self_destruct else ()

    def interrupt(self, move: Move) -> Script[None]:
        yield from self.village.die_by_day(
            self.seat, "self_destructed", roles={self.seat: self.name}
        )

    @classmethod
    def knows(cls, view: View) -> list[Clue]:
        return [Clue.certain(seat, True, "pack") for seat in view.all("pack")[0]["wolves"]]

    @classmethod
    def plan(cls, mind: Mind, ask: Ask) -> Plan:
        armed = [name for name, role in ROLES.items() if role.on_death is not Role.on_death]
        return Schemer(mind, ask, armed).plan()
