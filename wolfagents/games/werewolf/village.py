"""Who lives, who dies with whom, and who has won."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from wolfagents.engine.asks import Ask, Move, Option, Script, ask, seat_order
from wolfagents.engine.events import ALL, GOD, Seat
from wolfagents.engine.game import Moderator
from wolfagents.games.werewolf.options import WerewolfOptions

WOLVES, VILLAGE = "werewolves", "village"


class GameOver(Exception):
    """Ends the rulebook from however deep in a night or day the game was decided."""

    def __init__(self, winner: str) -> None:
        self.winner = winner


@dataclass(slots=True)
class Night:
    """What the roles have done tonight. Nothing takes effect before dawn."""

    attacked: Seat | None = None
    shields: dict[Seat, set[str]] = field(default_factory=dict)  # the kinds of help a seat got
    doomed: dict[Seat, str] = field(default_factory=dict)  # deaths that no shield stops, by cause

    def shield(self, seat: Seat, kind: str) -> None:
        self.shields.setdefault(seat, set()).add(kind)

    @property
    def deaths(self) -> dict[Seat, str]:
        # Two kinds of help cancel out: guarded and healed together dies.
        if self.attacked is None or len(self.shields.get(self.attacked, ())) == 1:
            return self.doomed
        return {self.attacked: "attacked"} | self.doomed


class Resident:
    """A player as the rules see it. The night and the day call its hooks, whatever its role."""

    name: ClassVar[str]
    wolf: ClassVar[bool] = False  # what the seer sees
    plain: ClassVar[bool] = False  # a plain villager, as opposed to a special role
    hour: ClassVar[int | None] = None  # when it wakes, if it does
    side = VILLAGE
    may_vote = True

    def __init__(self, seat: Seat, village: "Village") -> None:
        self.seat = seat
        self.village = village

    def ask(self, prompt: str, *options: Option, **data: Any) -> Script[Move]:
        return ask(Ask(self.seat, prompt, options, data))

    def answer(self, type: str, /, **data: Any) -> None:
        """Tell this seat alone what came of its move."""
        self.village.tell((self.seat,), type, answers=self.seat, **data)

    def begin(self) -> None:
        """Before the first night."""

    def act(self, night: Night) -> Script[None]:
        """At this role's hour, each night that it lives."""
        yield from ()

    def on_death(self, cause: str) -> Script[None]:
        yield from ()

    def takes_along(self, deaths: dict[Seat, str]) -> dict[Seat, str]:
        """Further deaths that these bring about, by cause. Asked of dead roles too."""
        return {}

    def escapes_exile(self) -> bool:
        return False

    def in_place_of_speaking(self) -> Sequence[Option]:
        """Moves that end the day. One that is made goes to `interrupt`."""
        return ()

    def interrupt(self, move: Move) -> Script[None]:
        yield from ()


class Village:
    def __init__(self, moderator: Moderator, options: WerewolfOptions) -> None:
        self.moderator = moderator
        self.tell = moderator.tell
        self.options = options
        self.role_names = list(options.counts)
        self.players: dict[Seat, Resident] = {}
        self.alive: list[Seat] = list(moderator.roles)
        self.sheriff: Seat | None = None
        self.opener: Seat | None = None  # who spoke first on the last day

    @property
    def living(self) -> list[Resident]:
        return [self.players[seat] for seat in self.alive]

    def others(self, seat: Seat) -> list[Seat]:
        return [other for other in self.alive if other != seat]

    def round_from(self, seat: Seat, step: int = 1) -> list[Seat]:
        """The living, up or down the table from this seat's neighbour. The seat itself is last."""
        seats = list(self.players)[::step]
        after = seats.index(seat) + 1
        return [each for each in seats[after:] + seats[:after] if each in self.alive]

    def die_at_dawn(self, deaths: dict[Seat, str]) -> Script[list[Seat]]:
        """The table hears who died, in seat order; only the god view hears how."""
        deaths = self._with_followers(deaths)
        dead = sorted(deaths, key=seat_order)
        if dead:
            self.tell(GOD, "night_deaths", out={seat: deaths[seat] for seat in dead})
        self.tell(ALL, "dawn", out=dict.fromkeys(dead, "night"))
        yield from self._bury({seat: deaths[seat] for seat in dead})
        return dead

    def die_by_day(self, seat: Seat, cause: str, **data: Any) -> Script[None]:
        """A death in plain sight, announced as the event `cause`."""
        deaths = self._with_followers({seat: cause})
        for dead, how in deaths.items():
            self.tell(ALL, how, seat=dead, out={dead: how}, **(data if dead == seat else {}))
        yield from self._bury(deaths)

    def check_win(self) -> None:
        if winner := self.winner():
            raise GameOver(winner)

    def winner(self) -> str | None:
        living = self.living
        sides = {player.side for player in living}
        if len(sides) == 1 and sides.isdisjoint((WOLVES, VILLAGE)):
            return sides.pop()  # a third side has outlived the rest
        wolves = [player.side for player in living if player.wolf]
        pack = wolves.count(WOLVES)  # a wolf in love may have left it
        if self.options.wolves_win == "parity":
            wolves_won = pack > 0 and pack >= len(living) - pack
        else:
            kinds = {player.plain for player in living if not player.wolf}
            wolves_won = len(kinds) < 2 and (pack > 0 or not wolves)
        if wolves_won:
            return WOLVES
        return None if wolves else VILLAGE

    def _with_followers(self, deaths: dict[Seat, str]) -> dict[Seat, str]:
        followers = {
            seat: cause
            for player in self.players.values()
            for seat, cause in player.takes_along(deaths).items()
            if seat in self.alive and seat not in deaths
        }
        return self._with_followers(deaths | followers) if followers else deaths

    def _bury(self, deaths: dict[Seat, str]) -> Script[None]:
        self.alive = [seat for seat in self.alive if seat not in deaths]
        if deaths and self.options.reveal_roles:
            self.tell(ALL, "cards_shown", roles={seat: self.players[seat].name for seat in deaths})
        if self.options.hunter_shot == "after_win_check":
            self.check_win()
        for seat, cause in deaths.items():
            yield from self.players[seat].on_death(cause)
