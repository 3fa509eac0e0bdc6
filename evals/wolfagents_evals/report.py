"""What a suite hands back: its checks, its figures and a breakdown."""

import tomllib
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field, fields, is_dataclass
from importlib.resources import files
from typing import Any

from wolfagents.intervals import wilson

THRESHOLDS = tomllib.loads((files(__package__) / "thresholds.toml").read_text("utf-8"))
# Whoever runs a suite may listen: it is told how many cases are done, and of how many.
on_progress: ContextVar[Callable[[int, int], object]] = ContextVar(
    "on_progress", default=lambda done, total: None
)


@dataclass(frozen=True, slots=True)
class Rate:
    count: int
    total: int
    confidence: float = 0.95
    bounds: tuple[float, float] | None = None  # where the trials aren't independent

    @property
    def value(self) -> float | None:
        return self.count / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float]:
        return self.bounds or wilson(self.count, self.total, self.confidence)

    def __str__(self) -> str:
        if not self.total:
            return "no cases"
        low, high = self.interval
        return f"{self.count}/{self.total} {self.value:.1%} [{low:.1%}, {high:.1%}]"


@dataclass(frozen=True, slots=True)
class Check:
    """One threshold. A suite is `ok` when all of its checks are."""

    name: str
    ok: bool
    measured: Rate | str
    needed: str
    failures: list[str] = field(default_factory=list)


def at_least(name: str, rate: Rate, floor: float, failures: list[str]) -> Check:
    ok = (rate.value or 0) >= floor
    return Check(name, ok, rate, f"at least {floor:.0%}", [] if ok else failures)


def at_most(name: str, rate: Rate, ceiling: float, failures: list[str]) -> Check:
    ok = (rate.value or 0) <= ceiling
    return Check(name, ok, rate, f"at most {ceiling:.0%}", [] if ok else failures)


@dataclass(frozen=True, slots=True)
class CaseResult:
    id: str
    ok: bool
    passes: int  # of its tries
    tries: int = 1
    problem: str = ""

    @classmethod
    def once(cls, id: str, problem: str | None) -> "CaseResult":
        return cls(id, not problem, int(not problem), 1, problem or "")


@dataclass(slots=True)
class Report:
    """`passed` and `failed` count cases. Only `checks` decide the exit status."""

    suite: str
    about: str
    passed: int
    failed: int
    checks: list[Check]
    figures: dict[str, Any] = field(default_factory=dict)
    breakdown: list[dict[str, Any]] = field(default_factory=list)
    seconds: float = 0
    cases: list[CaseResult] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return all(check.ok for check in self.checks)

    def as_json(self) -> dict[str, Any]:
        plain: dict[str, Any] = _plain(self)
        figures = plain.pop("figures")
        return {"suite": self.suite, "ok": self.ok, **plain, **figures}


def percentile(values: list[float], share: float) -> float:
    """The nearest-rank percentile, which is always a value that was measured."""
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]


def _plain(value: Any) -> Any:
    if isinstance(value, Rate):
        counted = {"count": value.count, "total": value.total, "rate": value.value}
        return counted | {"interval": list(value.interval), "confidence": value.confidence}
    if is_dataclass(value):
        return {part.name: _plain(getattr(value, part.name)) for part in fields(value)}
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value
