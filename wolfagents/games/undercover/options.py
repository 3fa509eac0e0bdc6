"""Undercover's options."""

import re
from typing import Any, Self

from pydantic import Field, field_validator, model_validator
from pydantic_core import PydanticCustomError

from wolfagents.engine.game import Options

WORD_LIMIT = 30  # characters


class UndercoverOptions(Options):
    players: int = Field(4, ge=4, le=12)
    undercover: int = Field(1, ge=1)
    blind: bool = False
    words: str = ""  # "coffee,tea": the civilians' word, then the undercover's
    bank_only: bool = False  # set by itself when offline players take part

    @property
    def pair(self) -> tuple[str, ...]:
        return tuple(word.strip() for word in re.split("[,，、]", self.words)) if self.words else ()

    @field_validator("words", mode="before")
    @classmethod
    def _list_as_text(cls, words: Any) -> Any:
        return ",".join(map(str, words)) if isinstance(words, list | tuple) else words

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if 2 * self.undercover >= self.players:
            raise PydanticCustomError(
                "too_many_undercover",
                "the undercover would have already won; keep them under half the table",
            )
        if self.words and not is_usable(self.pair):
            raise PydanticCustomError(
                "unusable_words",
                "words takes two different words of up to {limit} letters, as in coffee,tea",
                {"limit": WORD_LIMIT},
            )
        return self


def is_usable(pair: tuple[str, ...]) -> bool:
    plain = all(re.fullmatch(rf"[^\W_][\w '’-]{{0,{WORD_LIMIT - 1}}}", word) for word in pair)
    return plain and len(pair) == len({word.lower() for word in pair}) == 2
