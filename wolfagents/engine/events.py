"""Events, and the view of them that one seat gets."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, Literal

from wolfagents.engine.asks import Ask, Move
from wolfagents.engine.asks import Seat as Seat

Audience = Literal["all"] | tuple[Seat, ...]

ALL: Literal["all"] = "all"
GOD: Audience = ()  # no seat: the god view alone
HOST = "host"  # a seat that sets a game up and doesn't play in it
UNTOLD = "player"  # the role that a seat is told when the rules hide its own from it


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened, and who may know it. Its text is `events.<type>` in the texts.

    Some keys of `data` mean the same in every game, so readers need no game-specific code:

    - `speaker`, `text`: a player's own words.
    - `roles`: {seat: role} that the audience learns.
    - `out`: {seat: cause} for those who leave the game.
    - `facts`: {seat: {label: value}} to show on cards.
    - `votes`: {voter: target or None}.
    - `answers`: the seat whose tool call this event is the result of.
    """

    type: str
    audience: Audience
    data: dict[str, Any] = field(hash=False)
    text: str = ""  # filled in for a user's own code

    @property
    def public(self) -> bool:
        return self.audience == ALL

    def seen_by(self, seat: Seat | None) -> "Event | None":
        return next(iter(seen_by(seat, (self,))), None)


def seen_by(seat: Seat | None, events: Iterable[Event]) -> tuple[Event, ...]:
    """The one filter for all that a seat gets; `None` stands for a spectator."""
    seen = []
    for event in events:
        audience = event.audience
        if audience == ALL:
            seen.append(event)
        elif seat is not None and seat in audience:  # who else was told is a secret
            seen.append(Event(event.type, (seat,), event.data) if len(audience) > 1 else event)
    return tuple(seen)


@dataclass(slots=True)
class Card:
    """What is known of one seat. `role` and `out` are keys of the texts' `names`."""

    role: str | None = None
    out: str | None = None
    facts: dict[str, Any] = field(default_factory=dict)


def cards(events: Iterable[Event]) -> dict[Seat, Card]:
    """Every seat's card, as far as these events tell."""
    table: dict[Seat, Card] = {}
    for event in events:
        if event.type == "game_started":
            table = {seat: Card() for seat in event.data["seats"]}
        for seat, role in event.data.get("roles", {}).items():
            if role != UNTOLD:
                table[seat].role = role
        for seat, cause in event.data.get("out", {}).items():
            table[seat].out = table[seat].out or cause  # the god view hears the true cause first
        for seat, facts in event.data.get("facts", {}).items():
            table[seat].facts.update(facts)
    return table


@dataclass(frozen=True, slots=True)
class PastTurn:
    """An ask that a seat has answered."""

    heard: int  # how many of its events came before
    ask: Ask
    calls: tuple[Move, ...]  # its notes, then its move
    fell_back: bool
    erred: bool  # it tried an illegal move first


@dataclass(slots=True)
class View:
    """What one seat has been told and has done: all that its prompt, guardrails or page get."""

    seat: Seat
    events: tuple[Event, ...]
    turns: tuple[PastTurn, ...] = ()
    game_id: str = ""  # filled in by the match

    def all(self, type: str) -> list[dict[str, Any]]:
        return [event.data for event in self.events if event.type == type]

    def last(self, type: str) -> dict[str, Any] | None:
        return next((event.data for event in reversed(self.events) if event.type == type), None)

    @property
    def role(self) -> str:
        return next(str(event.data["role"]) for event in self.events if event.type == "your_role")

    @property
    def cards(self) -> dict[Seat, Card]:
        return cards(self.events)

    @property
    def names(self) -> dict[Seat, str]:
        """The characters' names, if the game has characters."""
        set_up = takewhile(lambda event: event.type != "phase", self.events)
        return next((event.data["names"] for event in set_up if event.type == "cast"), {})

    @property
    def alive(self) -> list[Seat]:
        return [seat for seat, card in self.cards.items() if not card.out and seat != HOST]

    @property
    def speeches(self) -> list[dict[str, Any]]:
        """What players have said to the whole table."""
        return [event.data for event in self.events if event.public and "speaker" in event.data]
