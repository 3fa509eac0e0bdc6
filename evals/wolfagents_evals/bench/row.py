"""One line of the benchmark's table."""

from dataclasses import dataclass, field
from typing import Any, Literal

Verdict = Literal["met", "missed", "not measured", "no target"]


@dataclass(frozen=True, slots=True)
class Row:
    """`name` is a key of the texts. `details` are the counts behind the value."""

    name: str
    value: float | None
    bound: Literal["at most", "at least", "above"] | None = None
    target: float | None = None
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def verdict(self) -> Verdict:
        if self.bound is None:
            return "no target"
        if self.value is None or self.target is None:
            return "not measured"
        met = {
            "at most": self.value <= self.target,
            "at least": self.value >= self.target,
            "above": self.value > self.target,
        }
        return "met" if met[self.bound] else "missed"
