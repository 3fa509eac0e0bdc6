"""Adventure's options."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import PydanticCustomError

from wolfagents.engine.game import Options
from wolfagents_tools.fields import Lowercase

MAX_HEROES = 4


class AdventureOptions(Options):
    heroes: int = Field(3, ge=1, le=MAX_HEROES)
    names: str = ""  # "Ada,Bo"; heroes beyond these get stock names
    quest: str = Field("", max_length=300)
    word_limit: int = Field(50, ge=20, le=150)
    turns: int = Field(12, ge=2, le=60)
    speaker: Annotated[Literal["in_turn", "storyteller"], Lowercase] = "in_turn"
    # The size of the draw for stock names. Games in format 1 were played with other sizes.
    name_lots: SkipJsonSchema[int] = Field(10, ge=MAX_HEROES, le=10)
    # In format 1 a hero told of the attempt after the roll, not before it.
    tells_after_roll: SkipJsonSchema[bool] = False

    @property
    def given_names(self) -> list[str]:
        return _split(self.names)

    @model_validator(mode="before")
    @classmethod
    def _one_hero_per_name(cls, given: dict[str, Any]) -> dict[str, Any]:
        names = _split(_as_text(given.get("names", "")))
        return ({"heroes": min(len(names), MAX_HEROES)} if names else {}) | given

    @field_validator("names", mode="before")
    @classmethod
    def _list_as_text(cls, names: Any) -> str:
        return _as_text(names)

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        names = self.given_names
        if len(names) > self.heroes:
            raise PydanticCustomError(
                "too_many_names",
                "there are {names} names for {heroes} heroes",
                {"names": len(names), "heroes": self.heroes},
            )
        if len({name.lower() for name in names}) < len(names):
            raise PydanticCustomError("same_name", "two heroes have the same name")
        if not all(re.fullmatch(r"[\w '’·.-]{1,24}", name) for name in names):
            raise PydanticCustomError(
                "bad_name", "a name is up to 24 letters, digits, spaces and hyphens"
            )
        return self


def _as_text(names: Any) -> str:
    return ",".join(map(str, names)) if isinstance(names, list | tuple) else str(names)


def _split(names: str) -> list[str]:
    return [name.strip() for name in re.split("[,，、]", names) if name.strip()]
