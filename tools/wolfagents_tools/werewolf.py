"""The powers of Werewolf's roles, and the moves of its sheriff and its bids."""

from typing import Annotated, Literal

from pydantic import Field

from wolfagents_tools.base import Turn, move
from wolfagents_tools.fields import (
    Confidence,
    Lowercase,
    NoneAsWord,
    Reasoning,
    RoleOrNothing,
    Seat,
    SeatOrNobody,
    SeatOrPass,
)

Potion = Annotated[Literal["heal", "poison", "none"], Lowercase, NoneAsWord]
TOP_BID = 4
Urgency = Annotated[int, Field(ge=0, le=TOP_BID)]


def negotiate(
    turn: Turn,
    reasoning: Reasoning,
    confidence: Confidence,
    target: SeatOrPass,
    text: str = "",
    cover: RoleOrNothing = None,
    push: SeatOrNobody = None,
) -> str:
    return turn.play(reasoning, confidence, target=target, text=text, cover=cover, push=push)


def kill(turn: Turn, reasoning: Reasoning, confidence: Confidence, target: SeatOrPass) -> str:
    return turn.play(reasoning, confidence, target=target)


def self_destruct(turn: Turn, reasoning: Reasoning, confidence: Confidence) -> str:
    return turn.play(reasoning, confidence)


def check_identity(
    turn: Turn, reasoning: Reasoning, confidence: Confidence, target: SeatOrPass
) -> str:
    return turn.play(reasoning, confidence, target=target)


def use_potion(
    turn: Turn, reasoning: Reasoning, confidence: Confidence, potion: Potion, target: SeatOrNobody
) -> str:
    return turn.play(reasoning, confidence, potion=potion, target=target)


def shoot(turn: Turn, reasoning: Reasoning, confidence: Confidence, target: SeatOrNobody) -> str:
    return turn.play(reasoning, confidence, target=target)


def protect(turn: Turn, reasoning: Reasoning, confidence: Confidence, target: Seat) -> str:
    return turn.play(reasoning, confidence, target=target)


def link(
    turn: Turn, reasoning: Reasoning, confidence: Confidence, target: Seat, partner: Seat
) -> str:
    return turn.play(reasoning, confidence, target=target, partner=partner)


def stand(turn: Turn, reasoning: Reasoning, confidence: Confidence) -> str:
    return turn.play(reasoning, confidence)


def elect(turn: Turn, reasoning: Reasoning, confidence: Confidence, target: SeatOrNobody) -> str:
    return turn.play(reasoning, confidence, target=target)


def open_talk(turn: Turn, reasoning: Reasoning, confidence: Confidence, target: Seat) -> str:
    return turn.play(reasoning, confidence, target=target)


def pass_badge(
    turn: Turn, reasoning: Reasoning, confidence: Confidence, target: SeatOrNobody
) -> str:
    return turn.play(reasoning, confidence, target=target)


def bid(turn: Turn, reasoning: Reasoning, confidence: Confidence, urgency: Urgency = 0) -> str:
    return turn.play(reasoning, confidence, urgency=urgency)


Negotiate = move(negotiate, words=("text",))
Kill = move(kill)
SelfDestruct = move(self_destruct)
CheckIdentity = move(check_identity)
UsePotion = move(use_potion)
Shoot = move(shoot)
Protect = move(protect)
Link = move(link)
Stand = move(stand)
StayOut = move(stand, name="stay_out")
Withdraw = move(stand, name="withdraw")
Elect = move(elect)
OpenTalk = move(open_talk)
PassBadge = move(pass_badge)
Bid = move(bid)
