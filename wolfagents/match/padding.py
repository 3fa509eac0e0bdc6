"""Keeps the time that things take from telling people a role."""

import asyncio
import math
from collections.abc import Iterator
from contextlib import contextmanager

from wolfagents.engine import Seat

ALONE, WITH_FRIENDS = 3.0, 20.0  # seconds; friends need a unit that covers their thinking


class Padding:
    """A stretch in which who acts is secret, such as a night, is rounded up to a multiple of
    `unit`. The agents' part of it is never shorter than in an earlier one of its kind."""

    def __init__(self, unit: float) -> None:
        self._unit = unit
        self._began: float | None = None
        self._kind, self._agents = "", 0.0
        self._longest: dict[str, float] = {}
        self._slowest_call = 0.0
        self._awake: set[Seat] | None = None  # who has been asked in this stretch

    def begin(self, kind: str) -> None:
        self._began, self._kind, self._agents, self._awake = _now(), kind, 0.0, None

    @property
    def stretch(self) -> str | None:
        return self._kind if self._began is not None and self._unit else None

    @contextmanager
    def batch(self, agents_only: bool) -> Iterator[None]:
        began = _now()
        yield
        if agents_only:
            self._agents += _now() - began

    async def wake(self, people: set[Seat]) -> None:
        """Before a batch of asks. A person who is woken late mustn't time those before them."""
        if self._awake is not None and self.stretch == "night" and people - self._awake:
            await self._round_up("until woken")
        self._awake = (self._awake or set()) | people

    async def end(self) -> None:
        if self.stretch:
            self._longest.setdefault("after a death", self._slowest_call)
            await self._round_up(self._kind)
        self._began = None

    async def after_turn(self, seconds: float, calls: int, *, speech: bool) -> None:
        """A speech always takes as long as two calls, so one that was rejected doesn't show."""
        if calls:
            self._slowest_call = max(self._slowest_call, seconds / calls)
        if self._unit and speech and calls == 1:
            await asyncio.sleep(seconds)

    async def _round_up(self, kind: str) -> None:
        assert self._began is not None
        self._longest[kind] = longest = max(self._longest.get(kind, 0), self._agents)
        passed = _now() - self._began
        units = math.ceil((passed + longest - self._agents) / self._unit)
        await asyncio.sleep(max(units, 1) * self._unit - passed)


def _now() -> float:
    return asyncio.get_running_loop().time()
