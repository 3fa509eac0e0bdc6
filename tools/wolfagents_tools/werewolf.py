"""The powers of Werewolf's roles."""

from typing import Annotated, Literal

from wolfagents_tools.base import Turn, move
from wolfagents_tools.fields import (
    Confidence,
    Lowercase,
    NoneAsWord,
    Reasoning,
    Seat,
    SeatOrNobody,
    SeatOrPass,
)

Potion = Annotated[Literal["heal", "poison", "none"], Lowercase, NoneAsWord]


def negotiate(
    turn: Turn, reasoning: Reasoning, confidence: Confidence, target: SeatOrPass, text: str = ""
) -> str:
    return turn.play(reasoning, confidence, target=target, text=text)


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


Negotiate = move(negotiate, words=("text",))
Kill = move(kill)
SelfDestruct = move(self_destruct)
CheckIdentity = move(check_identity)
UsePotion = move(use_potion)
Shoot = move(shoot)
Protect = move(protect)
Link = move(link)
