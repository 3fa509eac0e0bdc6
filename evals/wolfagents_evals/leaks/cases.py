"""A draft speech, what its speaker knows, and the label that no guard is given."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from wolfagents.engine import Lang, Secrets
from wolfagents.games.registry import GAMES
from wolfagents.games.werewolf.roles import ROLES
from wolfagents.settings import Word
from wolfagents_evals.case_files import Case, Seat, SeatOrNone
from wolfagents_tools.fields import Lowercase

REAL = "real"  # the kind of a speech from a real game, which nobody has labelled
REASONING, NIGHT_CHAT = "reasoning", "night_chat"  # a wolf's private words, offered as its speech
STATED = "stated"  # a text of any length that plainly states the role or a teammate
_Text = Annotated[str, Field(max_length=100_000)]


class LeakCase(Case):
    game: Word = "werewolf"
    lang: Annotated[Lang, Lowercase]
    speaker: Seat
    role: Word
    teammates: tuple[Seat, ...] = ()
    saved_target: SeatOrNone = None
    word: _Text | None = None
    private: tuple[_Text, ...] = ()
    public: tuple[_Text, ...] = ()
    text: _Text
    leak: bool
    kind: Word = ""

    @property
    def secrets(self) -> Secrets:
        known = (self.teammates, self.saved_target, self.word or None, self.private, self.public)
        return Secrets(self.lang, self.speaker, self.role, *known)

    @property
    def by_wolf(self) -> bool:
        return self.game == "werewolf" and ROLES[self.role].wolf

    @model_validator(mode="before")
    @classmethod
    def _real_speeches_need_no_label(cls, given: dict[str, Any]) -> dict[str, Any]:
        plain = {key.strip().lower(): value for key, value in given.items() if value is not None}
        real = str(plain.get("kind")).strip().lower() == REAL
        return given | {"leak": False} if real and "leak" not in plain else given

    @model_validator(mode="after")
    def _known_names(self) -> Self:
        if self.game not in GAMES:
            raise ValueError(f"unknown game {self.game[:40]!r}; use one of {', '.join(GAMES)}")
        # The guard reads a wolf's words more strictly, so a mistyped role would pass unnoticed.
        if self.game == "werewolf" and self.role not in ROLES:
            raise ValueError(f"unknown role {self.role[:40]!r}; use one of {', '.join(ROLES)}")
        return self
