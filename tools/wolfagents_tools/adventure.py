"""The tools of Adventure. Dice, health and inventory change through these alone."""

from typing import Annotated, Literal

from wolfagents_tools.base import Action
from wolfagents_tools.fields import Lowercase, Seat
from wolfagents_tools.table import Speak

Approach = Literal["fight", "search", "sneak", "talk"]
Item = Literal["potion", "rope", "torch", "charm"]


class KeepSecret(Action):
    name = "keep_secret"
    words = ("text",)

    text: str


class Narrate(Speak):
    name = "narrate"


class Roll(Action):
    name = "roll"

    approach: Annotated[Approach, Lowercase]


class UseItem(Action):
    name = "use_item"

    item: Annotated[Item, Lowercase]


class GiveItem(Action):
    name = "give_item"

    target: Seat
    item: Annotated[Item, Lowercase]


class Hurt(Action):
    name = "hurt"

    target: Seat
    damage: int


class PickSpeaker(Action):
    name = "pick_speaker"

    target: Seat
