"""Keeps a night's length from telling people which roles still live."""

import asyncio
import math
from collections.abc import Iterator
from contextlib import contextmanager

ALONE, WITH_FRIENDS = 3.0, 20.0  # seconds; friends need a unit that covers their thinking


class NightClock:
    """The agents' part of a night is never shorter than on an earlier night, when more roles
    lived, and the whole is rounded up to a multiple of `unit`."""

    def __init__(self, unit: float) -> None:
        self._unit = unit
        self._dusk: float | None = None
        self._agents = self._longest = 0.0

    def dusk(self) -> None:
        self._dusk, self._agents = _now(), 0.0

    @contextmanager
    def batch(self, agents_only: bool) -> Iterator[None]:
        began = _now()
        yield
        if agents_only:
            self._agents += _now() - began

    async def dawn(self) -> None:
        if self._dusk is None or not self._unit:
            return
        self._longest = max(self._longest, self._agents)
        passed = _now() - self._dusk
        units = math.ceil((passed + self._longest - self._agents) / self._unit)
        self._dusk = None
        await asyncio.sleep(max(units, 1) * self._unit - passed)


def _now() -> float:
    return asyncio.get_running_loop().time()
