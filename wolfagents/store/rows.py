"""What the record holds."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from wolfagents.engine.decisions import Decision
from wolfagents.engine.events import Event, Seat
from wolfagents.settings import Config, Route, resolve_route
from wolfagents.store.legend import Legend


class SeatSetup(BaseModel):
    role: str
    route: Route | None  # None: a person sits here


class Setup(BaseModel):
    """All that is needed to play a game again. `config` has its seed and every option set."""

    config: Config
    seats: dict[Seat, SeatSetup]
    judge: Route | None = None
    legend: Legend = Legend()

    @property
    def routes(self) -> list[Route]:
        return [route for route in (*(s.route for s in self.seats.values()), self.judge) if route]

    @property
    def seed(self) -> int:
        assert self.config.seed is not None
        return self.config.seed

    @property
    def people(self) -> list[Seat]:
        return [seat for seat, held in self.seats.items() if held.route is None]

    @property
    def models(self) -> list[str]:
        return sorted({held.route.label for held in self.seats.values() if held.route})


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
    failed_server: str | None  # the base URL that last stopped it

    @property
    def secret(self) -> bool:
        """People are still playing, so nothing but their own views may be shown."""
        return self.winner is None and bool(self.setup.people)

    @property
    def error_is_secret(self) -> bool:
        """It may name who is awake, quote a move, or name a model that only one role has."""
        return self.secret and not (self.failed_server and len(self.models) == 1)

    @property
    def models(self) -> list[str]:
        """While it is secret, all that were named: a missing one would tell a person's role."""
        config = self.setup.config
        if not self.secret:
            return self.setup.models
        routes = [None, *config.roles.values(), *config.seats.values()]
        return sorted({resolve_route(config, route).label for route in routes})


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
