"""What a game supplies: its rules, its texts, its offline play and what counts as a leak."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel, ConfigDict

from wolfagents.engine.asks import Ask, Move, Script, T
from wolfagents.engine.decisions import DECISION_TEXTS, Agenda, Intervention, Mode, Objection
from wolfagents.engine.events import ALL, Audience, Event, Seat, View
from wolfagents.engine.registering import register
from wolfagents.engine.secrets import Secrets
from wolfagents.engine.texts import Lang, Texts, load_texts
from wolfagents_tools import table
from wolfagents_tools.base import Tool


class Options(BaseModel):
    """A game's settings. Config files, the command line and the page all fill this model."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


@dataclass(frozen=True, slots=True)
class Persona:
    """How a role's agent is set up. Its prompt is `roles.<role>.prompt` in the texts."""

    tools: Sequence[type[Tool]]
    temperature: float


@dataclass(frozen=True, slots=True)
class Ending:
    winner: str  # a side, or "draw"
    winners: Sequence[Seat]
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Plan:
    """What the offline model will call."""

    move: Move
    reasoning: str
    confidence: float
    beliefs: dict[Seat, float] | None = None
    agenda: Agenda | None = None
    query: Move | None = None  # called first, in a reply of its own


class Moderator:
    """All that a rulebook may touch: the deal, chance, and telling seats what happens."""

    def __init__(
        self, roles: dict[Seat, str], rng: Random, seed: int, stored: Sequence[Event]
    ) -> None:
        self._seed, self._stored = seed, stored
        self.names: dict[Seat, str] = {}  # of the characters, if there are any
        self.roles = roles
        self.rng = rng
        self.round = 0
        self.recalled: set[str] = set()  # the types of stored event that a replay reads
        self.events: list[Event] = []

    def tell(self, audience: Audience, type: str, /, **data: Any) -> None:
        self.events.append(Event(type, audience, data))

    def chance(self, purpose: str) -> Random:
        """A seeded stream apart from `rng`, for a draw that must change no other."""
        return Random(f"{self._seed}/{purpose}")

    def draw_words(self, items: Sequence[T], count: int, lots: int) -> list[T]:
        """Some of a list that may be edited. The draw is among a fixed number of `lots`, so the
        list's length can't change later draws."""
        ticket, drawn = self.rng.sample(range(lots), count), list[T]()
        for lot in ticket:
            unused = [item for item in items if item not in drawn]
            in_lot = [item for item in items[lot::lots] if item in unused]
            drawn.append(Random(str(ticket)).choice(in_lot or unused))
        return drawn

    def recall(self, type: str) -> dict[str, Any]:
        """In a replay, the data of the first such event; otherwise nothing. Words that were drawn
        from a list come from here, since the list may have changed."""
        self.recalled.add(type)
        return next((event.data for event in self._stored if event.type == type), {})

    def phase(self, name: str, *, night: bool = False) -> None:
        """Begin a phase of the current round. At `night`, who acts is a secret."""
        self.tell(ALL, "phase", name=name, round=self.round, night=night)

    def say(self, seat: Seat, move: Move, **data: Any) -> None:
        """Publish a speech. No words, for whatever reason, is always the same placeholder."""
        if move.text:
            said = {"speaker": seat, "claim": None, "accusation": None, **move.args, **data}
            said |= {"name": self.names[seat]} if self.names else {}
            self.events.append(Event("speech", ALL, said))
        else:
            self.tell(ALL, "silence", seat=seat)

    def intervene(self, mode: Mode, cause: str, outcome: str, detail: str) -> None:
        """Log that the rules broke a deadlock."""
        self.events.append(Intervention(mode, cause, outcome, detail=detail).event())


OptionsT = TypeVar("OptionsT", bound=Options)
GAMES: dict[str, type["Game[Any]"]] = {}


class Game(ABC, Generic[OptionsT]):
    """One game under one set of options. It holds no state: that lives in `play`.
    Defining a subclass registers it."""

    name: ClassVar[str]
    options_model: type[OptionsT]
    # The side that `update_belief` is about, if the game has one.
    hidden_side: ClassVar[str | None] = None
    # A plugin's own events that tell the whole table something which was secret, on purpose.
    announces: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        register(GAMES, "game", cls)

    def __init__(self, options: OptionsT, lang: Lang) -> None:
        self.options = options
        self.texts: Texts = self.texts_in(lang)

    @classmethod
    def texts_in(cls, lang: Lang) -> Texts:
        return load_texts(lang, DECISION_TEXTS, Path(table.__file__), *cls.text_files())

    @classmethod
    def text_files(cls) -> Sequence[Path]:
        """Where the texts are: each path stands for `<stem>.<lang>.toml` beside it."""
        return [Path(inspect.getfile(cls))]

    @abstractmethod
    def deal(self, rng: Random) -> dict[Seat, str]:
        """Each seat's role, in seat order."""

    @abstractmethod
    def play(self, moderator: Moderator) -> Script[Ending]:
        """The rulebook."""

    @abstractmethod
    def persona(self, role: str) -> Persona: ...

    @abstractmethod
    def offline(self, view: View, ask: Ask, rng: Random) -> Plan:
        """The rule-based reasoner's answer, from the seat's view alone."""

    def acts_in_secret_when_out(self) -> bool:
        """Whether a seat that leaves the game may be asked something without the table knowing."""
        return False

    def announced(self) -> set[str]:
        return set(self.announces)

    def roles(self) -> list[str]:
        """Every role that has texts, whether or not this deal uses it."""
        keys = (key.split(".") for key in self.texts.entries)
        return [key[1] for key in keys if key[0] == "roles" and key[-1] == "prompt"]

    def vocabulary(self) -> dict[str, list[str]]:
        """Lists, besides the seats, that fill the enums of tool schemas."""
        return {}

    def side(self, role: str) -> str:
        """The side that a role starts on."""
        return role

    def is_open(self, role: str) -> bool:
        """Whether the whole table knows from the start who has this role."""
        return False

    def told_role(self, role: str) -> str:
        """The role that a seat is told it has."""
        return role

    def temperature(self, view: View) -> float:
        return self.persona(view.role).temperature

    def with_offline(self, roles: set[str]) -> "Game[OptionsT]":
        """This game as the offline model can play it in these roles, or a `ConfigError`."""
        return self

    def secrets(self, view: View) -> Secrets:
        """What the leak check may know of a speaker."""
        known = Secrets(self.texts.lang, view.seat, view.role, names=tuple(view.names.items()))
        lines = [(e.public, line) for e in view.events if (line := _words_in(e, known))]
        return replace(
            known,
            private=tuple(line for public, line in lines if not public),
            public=tuple(line for public, line in lines if public),
        )

    @staticmethod
    def find_leak(secrets: Secrets, text: str) -> str | None:
        """The kind of leak in a draft speech, if any."""
        return None

    def review(self, view: View, move: Move) -> Objection | None:
        """This game's own objection to an agent's otherwise legal move."""
        return None

    def review_typed(self, view: View, move: Move) -> Objection | None:
        """The same for a person's move. Only what breaks a rule of the game belongs here."""
        return None

    def understand(self, view: View, text: str) -> dict[str, Any]:
        """The optional arguments that the offline model would take a speech's words to mean."""
        return {}

    def planted_leaks(self, view: View) -> list[str]:
        """Speeches that would give this seat's secrets away, for fault injection."""
        return []


def _words_in(event: Event, known: Secrets) -> str | None:
    """What a player said, thought or planned, with seats in place of names."""
    data = event.data
    if "speaker" in data:  # the text alone is in the cache, from when it was a draft
        return f"{data['speaker']}: {known.unnamed(data['text'])}"
    if event.type == "plan":
        return known.unnamed("\n".join((data["goal"], *data["steps"])))
    return known.unnamed(data["reasoning"]) if data.get("reasoning") else None
