"""The tools of Adventure. Dice, health and inventory change through these alone."""

from typing import Annotated, Literal

from pydantic import Field

from wolfagents_tools.base import Turn, move
from wolfagents_tools.fields import (
    Confidence,
    Lowercase,
    Reasoning,
    Seat,
)
from wolfagents_tools.table import speak

HEALTH = 6

Approach = Literal["fight", "search", "sneak", "talk"]
Item = Literal["potion", "rope", "torch", "charm"]
Damage = Annotated[int, Field(ge=1, le=HEALTH)]


def keep_secret(turn: Turn, reasoning: Reasoning, confidence: Confidence, text: str) -> str:
    return turn.play(reasoning, confidence, text=text)


def roll(
    turn: Turn,
    reasoning: Reasoning,
    confidence: Confidence,
    approach: Annotated[Approach, Lowercase],
) -> str:
    return turn.play(reasoning, confidence, approach=approach)


def use_item(
    turn: Turn, reasoning: Reasoning, confidence: Confidence, item: Annotated[Item, Lowercase]
) -> str:
    return turn.play(reasoning, confidence, item=item)


def give_item(
    turn: Turn,
    reasoning: Reasoning,
    confidence: Confidence,
    target: Seat,
    item: Annotated[Item, Lowercase],
) -> str:
    return turn.play(reasoning, confidence, target=target, item=item)


def hurt(
    turn: Turn, reasoning: Reasoning, confidence: Confidence, target: Seat, damage: Damage
) -> str:
    return turn.play(reasoning, confidence, target=target, damage=damage)


def pick_speaker(turn: Turn, reasoning: Reasoning, confidence: Confidence, target: Seat) -> str:
    return turn.play(reasoning, confidence, target=target)


KeepSecret = move(keep_secret, words=("text",))
Narrate = move(speak, name="narrate", words=("text",), public=True)
Roll = move(roll)
UseItem = move(use_item)
GiveItem = move(give_item)
Hurt = move(hurt)
PickSpeaker = move(pick_speaker)
