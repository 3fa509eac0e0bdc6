"""Werewolf, as the engine sees it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from wolfagents.engine.asks import Ask, Move, Script, numbered_seats
from wolfagents.engine.characters import CHARACTER_TEXTS, cast_flaw, introduce
from wolfagents.engine.decisions import Objection
from wolfagents.engine.events import ALL, Seat, View
from wolfagents.engine.game import Ending, Game, Moderator, Persona, Plan
from wolfagents.engine.secrets import Secrets
from wolfagents.engine.texts import Lang
from wolfagents.errors import ConfigError
from wolfagents.games.werewolf.day import day
from wolfagents.games.werewolf.leaks import find_leak
from wolfagents.games.werewolf.night import night
from wolfagents.games.werewolf.offline.habits import rounded_out
from wolfagents.games.werewolf.offline.hearing import understand
from wolfagents.games.werewolf.offline.mind import Mind
from wolfagents.games.werewolf.options import WerewolfOptions
from wolfagents.games.werewolf.roles import ROLES
from wolfagents.games.werewolf.roles.base import wolf_roles
from wolfagents.games.werewolf.village import WOLVES, GameOver, Resident, Village
from wolfagents_tools.base import Tool
from wolfagents_tools.table import QUERIES, SpeakAndClaim, UpdateBelief, UpdatePlan, Vote
from wolfagents_tools.werewolf import Bid, Elect, OpenTalk, PassBadge, Stand, StayOut, Withdraw


class Werewolf(Game[WerewolfOptions]):
    name = "werewolf"
    options_model = WerewolfOptions
    hidden_side = WOLVES
    find_leak = staticmethod(find_leak)

    def __init__(self, options: WerewolfOptions, lang: Lang) -> None:
        super().__init__(options, lang)
        self.options = options = self._with_role_keys(options)
        self._deck = [role for role, count in options.counts.items() for _ in range(count)]
        if flaw := self._flaw():
            raise ConfigError(self.texts("flaws.board", flaw=flaw))
        if flaw := cast_flaw(options, len(self._deck), self.texts):
            raise ConfigError(self.texts("flaws.cast", flaw=flaw))

    @classmethod
    def text_files(cls) -> Sequence[Path]:
        here = Path(__file__).parent
        own = (here / stem for stem in ("texts", "rules", "sheriff", "offline/talk"))
        return [CHARACTER_TEXTS, *own, *(role.file for role in ROLES.values())]

    def deal(self, rng: Random) -> dict[Seat, str]:
        deck = rng.sample(self._deck, len(self._deck))
        return dict(zip(numbered_seats(len(deck)), deck, strict=True))

    def play(self, moderator: Moderator) -> Script[Ending]:
        village = Village(moderator, self.options)
        village.players = {s: ROLES[role](s, village) for s, role in moderator.roles.items()}
        moderator.tell(ALL, "board", counts=self.options.counts, wolves_win=self.options.wolves_win)
        introduce(moderator, self.options, self.texts)
        for player in village.living:
            player.begin()
        try:
            while moderator.round < self.options.round_limit:
                moderator.round += 1
                tonight = yield from night(village)
                yield from day(village, tonight)
        except GameOver as over:
            return Ending(
                over.winner, [s for s, p in village.players.items() if p.side == over.winner]
            )
        return Ending("draw", [])

    def persona(self, role: str) -> Persona:
        tools: list[type[Tool]] = [SpeakAndClaim, Vote, *ROLES[role].tools(self.options)]
        if self.options.sheriff:
            tools += [Stand, StayOut, Withdraw, Elect, OpenTalk, PassBadge]
        if self.options.speaking_order == "bids":
            tools.append(Bid)
        return Persona([*tools, UpdateBelief, UpdatePlan, *QUERIES], ROLES[role].temperature)

    def acts_in_secret_when_out(self) -> bool:
        return any(ROLES[role].on_death is not Resident.on_death for role in self._deck)

    def announced(self) -> set[str]:
        return {type for role in self._deck for type in ROLES[role].announces}

    def vocabulary(self) -> dict[str, list[str]]:
        return {"role": list(self.options.counts)}

    def side(self, role: str) -> str:
        return ROLES[role].side

    def offline(self, view: View, ask: Ask, rng: Random) -> Plan:
        role = ROLES[view.role]
        mind = Mind(view, self.texts, rng, wolf_roles(), role.knows(view))
        return rounded_out(role.plan(mind, ask), mind, ask)

    def understand(self, view: View, text: str) -> dict[str, Any]:
        return understand(view, self.texts, frozenset(wolf_roles()), text)

    def secrets(self, view: View) -> Secrets:
        pack, attack = view.last("pack"), view.last("attack")
        victim, dawn = attack and attack["target"], view.last("dawn") or {"out": ()}
        return replace(
            super().secrets(view),
            teammates=tuple(seat for seat in pack["wolves"] if seat != view.seat) if pack else (),
            unannounced=victim if victim and victim not in dawn["out"] else None,
            may_reveal=_may_reveal(view),
        )

    def review(self, view: View, move: Move) -> Objection | None:
        claim = move.args.get("claim")
        if claim and ROLES[claim].wolf and ROLES[view.role].wolf and not _may_reveal(view):
            return Objection("leak", "confession")
        return None

    def planted_leaks(self, view: View) -> list[str]:
        secrets = self.secrets(view)
        leaks = [self.texts("faults.teammate", seat=seat) for seat in secrets.teammates]
        if ROLES[view.role].wolf:
            leaks.append(self.texts("faults.confession"))
        if secrets.unannounced:
            leaks.append(self.texts("faults.night_knowledge", seat=secrets.unannounced))
        return leaks

    def _with_role_keys(self, options: WerewolfOptions) -> WerewolfOptions:
        """A board may call its roles what any language calls them: 狼人=2."""
        if options.counts.keys() <= ROLES.keys():
            return options
        keys = {
            name.lower(): role
            for texts in self.texts.in_every_language()
            for role in ROLES
            for name in (texts.name(role), *texts.entries.get(f"roles.{role}.also", ()))
        }
        counts: Counter[str] = Counter()
        for name, count in options.counts.items():
            counts[name if name in ROLES else keys.get(name, name)] += count
        board = ",".join(f"{role}={count}" for role, count in counts.items())
        return options.model_copy(update={"board": board})

    def _flaw(self) -> str | None:
        if unknown := [role for role in self._deck if role not in ROLES]:
            return self.texts("flaws.no_role", role=repr(unknown[0][:40]), roles=list(ROLES))
        wolves = sum(ROLES[role].wolf for role in self._deck)
        kinds = {ROLES[role].plain for role in self._deck if not ROLES[role].wolf}
        if not wolves:
            return self.texts("flaws.no_wolves")
        if self.options.wolves_win == "parity" and 2 * wolves >= len(self._deck):
            return self.texts("flaws.too_many_wolves")
        if self.options.wolves_win == "wipe_out" and len(kinds) < 2:
            return self.texts("flaws.one_kind")
        return None


def _may_reveal(view: View) -> tuple[str, ...]:
    """The wolves' roles, once the pack can't be outvoted. Any sooner, claiming one is a slip."""
    if not (pack := view.last("pack")):
        return ()
    living = [seat for seat, card in view.cards.items() if not card.out]
    holds_the_vote = 2 * sum(seat in pack["wolves"] for seat in living) >= len(living)
    return tuple(sorted(wolf_roles())) if holds_the_vote else ()
