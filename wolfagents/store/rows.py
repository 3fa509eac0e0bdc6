"""What the record holds."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from wolfagents.engine.decisions import Decision
from wolfagents.engine.events import Event, Seat
from wolfagents.settings import Config, Route


class SeatSetup(BaseModel):
    role: str
    route: Route | None  # None: a person sits here


class Setup(BaseModel):
    """All that is needed to play a game again. `config` has its seed and every option set."""

    config: Config
    rules_version: int
    seats: dict[Seat, SeatSetup]

    @property
    def seed(self) -> int:
        assert self.config.seed is not None
        return self.config.seed

    @property
    def people(self) -> list[Seat]:
        return [seat for seat, plan in self.seats.items() if plan.route is None]

    @property
    def models(self) -> list[str]:
        return sorted({str(plan.route.model) for plan in self.seats.values() if plan.route})


@dataclass(frozen=True, slots=True)
class GameRow:
    id: str
    created: float
    setup: Setup
    winner: str | None
    rounds: int
    error: str | None
    trace_id: str | None
    root_span_id: str | None
    parent_id: str | None
    fork_step: int | None
    fork_seat: Seat | None

    @property
    def secret(self) -> bool:
        """People are still playing, so nothing but their own views may be shown."""
        return self.winner is None and bool(self.setup.people)


@dataclass(frozen=True, slots=True)
class EventRow:
    seq: int
    step: int  # the notes of a decision made at step N are stored with step N + 1
    event: Event
    text: str


@dataclass(frozen=True, slots=True)
class DecisionRow:
    step: int
    decision: Decision


@dataclass(frozen=True, slots=True)
class SpanRow:
    id: str
    game_id: str
    parent_id: str | None
    name: str
    start_ns: int
    end_ns: int | None
    error: str | None
    attributes: dict[str, Any]
    revision: int = 0


@dataclass(frozen=True, slots=True)
class Summary:
    """How a game went. `winner` is None while it is unfinished."""

    game_id: str
    winner: str | None
    rounds: int
    decisions: int  # asks put to a model
    model_calls: int
    fallbacks: int
