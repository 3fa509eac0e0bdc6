"""A recorded game of Werewolf: its deal, its moves and what came of them."""

from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from wolfagents.engine import Table, numbered_seats
from wolfagents.errors import ConfigError
from wolfagents.games.werewolf.roles import ROLES
from wolfagents.settings import Config, Word
from wolfagents_evals.case_files import Case, Row, Seat, SeatOrNone
from wolfagents_tools.fields import Lowercase


class Night(Row):
    kill: SeatOrNone = None
    check: SeatOrNone = None
    heal: SeatOrNone = None
    poison: SeatOrNone = None
    protect: SeatOrNone = None
    shot: SeatOrNone = None
    deaths: list[Seat] = Field(default_factory=list)


class Day(Row):
    self_destruct: SeatOrNone = None
    votes: dict[Seat, SeatOrNone] = Field(default_factory=dict)
    runoff: dict[Seat, SeatOrNone] = Field(default_factory=dict)
    shot: SeatOrNone = None
    exiled: SeatOrNone = None


class Round(Row):
    night: Night
    day: Day | None = None  # None: the game ended at dawn


class RecordedGame(Case):
    rules: Annotated[Literal["casual", "tournament"], Lowercase] = "casual"
    roles: dict[Seat, Word]
    rounds: list[Round]
    winner: Annotated[Literal["village", "werewolves", "draw"], Lowercase]

    def table(self) -> Table:
        options = {"rules": self.rules, "board": dict(Counter(self.roles.values()))}
        roles = {seat: self.roles[seat] for seat in numbered_seats(len(self.roles))}
        return Table(Config.load(options=options).rules(), 0, roles=roles)

    @model_validator(mode="after")
    def _can_be_dealt(self) -> Self:
        if self.roles.keys() != set(numbered_seats(len(self.roles))):
            raise ValueError(f"roles must name the seats P1 to P{len(self.roles)}, with no gap")
        known = [role for role in ROLES if role != "cupid"]  # the format has no place for lovers
        for seat, role in self.roles.items():
            if role not in known:
                raise ValueError(
                    f"{seat} has the role {role[:40]!r}; use one of {', '.join(known)}"
                )
        try:
            self.table()
        except ConfigError as error:
            raise ValueError(str(error)) from None
        return self
