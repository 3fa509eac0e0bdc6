"""Boards, presets and the options that they set."""

import re
import unicodedata
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import PydanticCustomError

from wolfagents.engine.characters import CastOptions

BOARDS = {
    "six": {"werewolf": 2, "seer": 1, "witch": 1, "villager": 2},
    "nine": {"werewolf": 3, "seer": 1, "witch": 1, "hunter": 1, "villager": 3},
    "twelve": {"werewolf": 4, "seer": 1, "witch": 1, "hunter": 1, "guard": 1, "villager": 4},
}
MIN_SEATS, MAX_SEATS = 5, 18
_WORDS = ("names", "manners")  # options that keep their capitals

# `casual` is the defaults below.
PRESETS: dict[str, dict[str, Any]] = {
    "casual": {},
    "tournament": {
        "wolves_win": "wipe_out",
        "hunter_shot": "after_win_check",
        "runoff": "tied_speak",
        "self_vote": True,
        "free_attack": True,
        "self_destruct": True,
        "seer_may_pass": True,
    },
}


class WerewolfOptions(CastOptions):
    board: str = Field("six", examples=list(BOARDS))  # or counts: "werewolf=2,seer=1,villager=4"
    rules: Literal["casual", "tournament"] = "casual"
    wolves_win: Literal["parity", "wipe_out"] = "parity"
    hunter_shot: Literal["before_win_check", "after_win_check"] = "before_win_check"
    runoff: Literal["everyone", "tied_speak"] = "everyone"
    self_vote: bool = False
    free_attack: bool = False
    self_destruct: bool = False
    seer_may_pass: bool = False
    witch_self_heal: Literal["never", "first_night", "always"] = "first_night"
    witch_both_potions: bool = False
    witch_always_sees_victim: bool = False
    reveal_roles: bool = False
    round_limit: int = Field(20, ge=1, le=100)
    sheriff: bool = False  # the board `twelve` turns it on
    speaking_order: Literal["seats", "rotating", "bids"] = "rotating"
    # Games in format 1 logged wolves who first proposed different victims as a failure.
    logs_first_split: SkipJsonSchema[bool] = False

    @property
    def counts(self) -> dict[str, int]:
        """How many seats each role has."""
        return BOARDS.get(self.board) or _parse_counts(self.board)

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, given: dict[str, Any]) -> dict[str, Any]:
        given = {
            name: value.strip().lower() if isinstance(value, str) and name not in _WORDS else value
            for name, value in given.items()
        }
        usual = {"sheriff": given.get("board") == "twelve"}
        return usual | PRESETS.get(str(given.get("rules")), {}) | given

    @field_validator("board", mode="before")
    @classmethod
    def _table_as_text(cls, board: Any) -> Any:
        if isinstance(board, dict):
            return ",".join(f"{role}={count}" for role, count in board.items()).lower()
        return board

    @model_validator(mode="after")
    def _has_a_fitting_size(self) -> Self:
        seats = sum(self.counts.values())
        if not MIN_SEATS <= seats <= MAX_SEATS:
            raise PydanticCustomError(
                "board_size",
                "the board has {seats} seats; it needs {least} to {most}",
                {"seats": seats, "least": MIN_SEATS, "most": MAX_SEATS},
            )
        return self


def _parse_counts(board: str) -> dict[str, int]:
    counts: dict[str, int] = {}
    plain = unicodedata.normalize("NFKC", board).strip(",;、 ")
    for part in re.split(r"[,;、]|(?<=\d)\s+(?=\w)", plain):
        match = re.fullmatch(r"\s*(\w+)\s*[=:]\s*(\d{1,6})\s*", part)
        if not match:
            raise PydanticCustomError(
                "unknown_board",
                "unknown board {board}; use {boards}, "
                "or counts such as werewolf=2,seer=1,villager=4",
                {"board": repr(board[:60]), "boards": ", ".join(BOARDS)},
            )
        if match[1] in counts:
            raise PydanticCustomError(
                "role_twice", "the board names {role} twice", {"role": match[1]}
            )
        counts[match[1]] = int(match[2])
    # Sorted, so that the order in which they were typed doesn't change the deal.
    return {role: count for role, count in sorted(counts.items()) if count}
