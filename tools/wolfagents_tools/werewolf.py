"""The powers of Werewolf's roles."""

from typing import Annotated, Any, Literal

from pydantic import model_validator

from wolfagents_tools.base import Action
from wolfagents_tools.fields import Lowercase, Seat, SeatOrNobody


class Negotiate(Action):
    name = "negotiate"
    words = ("text",)

    target: SeatOrNobody
    text: str = ""  # a proposal stands without its argument


class Kill(Action):
    name = "kill"

    target: SeatOrNobody


class SelfDestruct(Action):
    name = "self_destruct"


class CheckIdentity(Action):
    name = "check_identity"

    target: SeatOrNobody


class UsePotion(Action):
    name = "use_potion"

    potion: Annotated[Literal["heal", "poison", "none"], Lowercase]
    target: SeatOrNobody

    @model_validator(mode="before")
    @classmethod
    def _no_potion_has_no_target(cls, data: Any) -> Any:
        if isinstance(data, dict) and str(data.get("potion", "")).lower() == "none":
            return {**data, "potion": "none", "target": None}
        return data


class Shoot(Action):
    name = "shoot"

    target: SeatOrNobody


class Protect(Action):
    name = "protect"

    target: Seat


class Link(Action):
    name = "link"

    target: Seat
    partner: Seat
