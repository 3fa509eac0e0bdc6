"""A name and a manner of speaking for each seat. Neither has anything to do with its role."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator
from pydantic_core import PydanticCustomError

from wolfagents.engine.events import ALL
from wolfagents.engine.game import Moderator, Options
from wolfagents.engine.mentions import mentioned
from wolfagents.engine.texts import Texts
from wolfagents_tools.fields import means_nobody, read_seat

CHARACTER_TEXTS = Path(__file__)
MANNER_LIMIT = 200  # characters
_NAME = re.compile(r"[^\W\d_][\w '’·.-]{1,23}")


class CastOptions(Options):
    """What the user gives goes to P1, P2 and so on. A blank, or any later seat, is drawn."""

    characters: bool = True
    names: str = Field("", max_length=500)  # "Ada,Bo"
    manners: str = Field("", max_length=4000)  # "terse; speaks in proverbs"

    @property
    def has_characters(self) -> bool:
        return self.characters or bool(self.names or self.manners)

    @property
    def given_names(self) -> list[str]:
        return _split("[,，、]", self.names)

    @property
    def given_manners(self) -> list[str]:
        return _split("[;；]", self.manners)

    @field_validator("names", mode="before")
    @classmethod
    def _usable_names(cls, given: Any) -> str:
        text = ",".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
        names = list(filter(None, _split("[,，、]", text)))
        for name in names:
            like_a_seat = mentioned(name) or read_seat(name) != name or means_nobody(name)
            if like_a_seat or not _NAME.fullmatch(name):
                raise PydanticCustomError(
                    "bad_name",
                    "{name} can't be a name; use 2 to 24 letters that don't read as a seat",
                    {"name": repr(name[:30])},
                )
        if len({name.casefold() for name in names}) < len(names):
            raise PydanticCustomError("same_name", "two players have the same name")
        return text

    @field_validator("manners", mode="before")
    @classmethod
    def _usable_manners(cls, given: Any) -> str:
        if isinstance(given, list | tuple):
            given = ";".join(re.sub("[;；]", ",", str(manner)) for manner in given)
        if any(len(manner) > MANNER_LIMIT for manner in _split("[;；]", str(given))):
            raise PydanticCustomError(
                "long_manner", "a manner is up to {limit} characters", {"limit": MANNER_LIMIT}
            )
        return str(given)


def cast_flaw(options: CastOptions, seats: int, texts: Texts) -> str | None:
    """Why these characters don't suit this game, if they don't."""
    if (given := max(len(options.given_names), len(options.given_manners))) > seats:
        return texts("flaws.too_many_characters", given=given, seats=seats)
    for name in filter(None, options.given_names):
        # It would be read as a seat wherever it is said, and so hide that word from the guards.
        if any(_is_a_game_word(name, each) for each in texts.in_every_language()):
            return texts("flaws.game_word", name=name)
    return None


def introduce(moderator: Moderator, options: CastOptions, texts: Texts) -> None:
    """The draw has a stream of its own, so a seed deals the same game with or without it."""
    if not options.has_characters:
        return
    seats, rng, stock = list(moderator.roles), moderator.chance("cast"), texts.entries

    def fill(given: Sequence[str], choices: Sequence[str]) -> dict[str, str]:
        taken = {each.casefold() for each in given}
        unused = [each for each in choices if each.casefold() not in taken]
        drawn = iter(rng.sample(unused, len(unused)) * len(seats))
        own = dict(zip(seats, given, strict=False))
        return {seat: own.get(seat) or next(drawn) for seat in seats}

    names = fill(options.given_names, stock["cast.names"])
    manners = fill(options.given_manners, [manner["about"] for manner in stock["cast.manners"]])
    if before := moderator.recall("cast"):  # the lists may have changed since
        names, manners = before["names"], before["manners"]
    moderator.names = names
    facts = {seat: {"name": name} for seat, name in names.items()}
    moderator.tell(ALL, "cast", names=names, manners=manners, facts=facts)


def _is_a_game_word(name: str, texts: Texts) -> bool:
    called = (text for key, text in texts.entries.items() if key.startswith("names."))
    if any(name.casefold() == text.casefold() for text in called):
        return True
    return "topic" in texts and bool(re.fullmatch(texts("topic"), name, re.IGNORECASE))


def _split(separator: str, text: str) -> list[str]:
    parts = [" ".join(part.split()) for part in re.split(separator, text)]
    while parts and not parts[-1]:
        parts.pop()
    return parts
