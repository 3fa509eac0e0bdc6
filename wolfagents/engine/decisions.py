"""A move with its notes: who made it, why, and what the guardrails did on the way."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from wolfagents.engine.asks import Move
from wolfagents.engine.events import GOD, Event, Seat
from wolfagents_tools.table import UpdateBelief, UpdatePlan

BuiltInMode = Literal[
    "leak", "low_confidence", "deadlock", "disagreement", "illegal", "off_topic", "timeout"
]
MODES: tuple[BuiltInMode, ...] = get_args(BuiltInMode)
Mode = BuiltInMode | Literal["custom"]  # a user's own guardrail, whose name is the cause
REJECTIONS = ("leak", "illegal", "off_topic", "custom")  # the modes that turn a draft down
Source = Literal["model", "forced", "fallback", "human", "edited"]

LOW_CONFIDENCE = 0.5
DECISION_TEXTS = Path(__file__)


@dataclass(frozen=True, slots=True)
class Objection:
    """Why a call can't stand. The model is told `objections.<cause>`, filled from `data`."""

    mode: Mode
    cause: str
    data: dict[str, Any] = field(default_factory=dict)


@dataclass
class Intervention:
    """One save by a guardrail. `cause` and `outcome` are keys of the texts."""

    mode: Mode
    cause: str
    outcome: str
    seat: Seat | None = None  # None when the rules step in for the whole table
    draft: str | None = None  # what was rejected
    detail: str | None = None
    injected: bool = False

    def event(self) -> Event:
        return Event("intervention", GOD, dict(vars(self)))


@dataclass(frozen=True, slots=True)
class Agenda:
    """What `update_plan` notes. It stands until the seat notes another."""

    goal: str
    steps: tuple[str, ...] = ()


@dataclass(slots=True)
class Decision:
    seat: Seat
    move: Move
    source: Source = "model"
    reasoning: str = ""
    confidence: float | None = None
    beliefs: dict[Seat, float] | None = None
    thinking: str = ""  # a provider's own reasoning text
    interventions: list[Intervention] = field(default_factory=list)
    model: str | None = None  # the model that was asked, also when it failed
    model_calls: int = 0
    injected: bool = False  # an injected fault wrote or altered this move
    span_id: str | None = None  # the turn's span
    agenda: Agenda | None = None

    def calls(self) -> tuple[Move, ...]:
        """The calls that make this decision, with all their arguments."""
        given = {"reasoning": self.reasoning, "confidence": self.confidence, **self.move.args}
        move = Move(self.move.tool, {k: value for k, value in given.items() if value is not None})
        notes = [Move(UpdateBelief.name, {"suspicion": self.beliefs})] if self.beliefs else []
        notes += [Move(UpdatePlan.name, asdict(self.agenda))] if self.agenda else []
        return (*notes, move)

    def notes(self) -> list[Event]:
        """The notes as events. Only the god view hears of interventions."""
        notes = [each.event() for each in self.interventions] if self.interventions else []
        if self.beliefs:
            notes.append(
                Event("belief", (self.seat,), {"seat": self.seat, "suspicion": self.beliefs})
            )
        if self.agenda:
            plan = {"seat": self.seat, "goal": self.agenda.goal, "steps": list(self.agenda.steps)}
            notes.append(Event("plan", (self.seat,), plan))
        if self.source == "model" and (self.reasoning or self.confidence is not None):
            thought = {
                "seat": self.seat,
                "tool": self.move.tool,
                "reasoning": self.reasoning,
                "confidence": self.confidence,
                "injected": self.injected,
                # Low confidence is no alarm by itself. A fall that set off the guard is.
                "shaken": any(save.mode == "low_confidence" for save in self.interventions),
            }
            notes.append(Event("thought", (self.seat,), thought))
        return notes
