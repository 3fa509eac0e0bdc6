"""Pause, step and speed: holds a game back so that a person can read along."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from unicodedata import east_asian_width

from wolfagents.engine import Event

FULL_SPEED = 0.0
_COLUMNS_A_SECOND, _GLANCE, _LONGEST = 70, 0.6, 5.0
_PATIENCE = 15  # seconds for which a listener is waited for without a word from them


class Pacer:
    def __init__(self, speed: float, *, people: bool) -> None:
        self.speed, self.paused = speed, False
        self._people = people
        self._night = people  # a resumed game may be in one, until a phase says otherwise
        self._steps = 0
        self._changed = asyncio.Event()
        self._behind: Callable[[], bool] = lambda: False
        self._patient_until = 0.0

    def set(self, *, paused: bool | None = None, speed: float | None = None) -> None:
        self.paused = self.paused if paused is None else paused
        self.speed = self.speed if speed is None else speed
        self._steps = 0
        self._changed.set()

    def step(self) -> None:
        """Let one more batch of moves through, then pause."""
        self.paused = True
        self._steps += 1
        self._changed.set()

    def wait_for(self, behind: Callable[[], bool]) -> None:
        """Hold the game while a voice that reads it aloud is `behind`."""
        self._behind = behind
        self._patient_until = asyncio.get_running_loop().time() + _PATIENCE
        self._changed.set()

    async def __call__(self, news: list[Event]) -> None:
        clock = asyncio.get_running_loop().time
        began, reading = clock(), self.reading_time(news)
        await asyncio.sleep(0)  # the offline model never waits, and would hold up the server
        while not self._steps:
            due = None if self.paused else began + (self.speed and reading / self.speed)
            if due is not None and self._behind():
                due = max(due, self._patient_until)
            if due is not None and due <= clock():
                return
            self._changed.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout_at(due):
                    await self._changed.wait()
        self._steps -= 1

    def reading_time(self, news: list[Event]) -> float:
        """People can time a wait, so theirs depends on public events alone, and skips nights."""
        for event in news:
            if event.type == "phase":
                self._night = event.data["night"]
        if self._people:
            news = [] if self._night else [event for event in news if event.public]
        words = "".join(str(e.data.get("text") or e.data.get("reasoning", "")) for e in news)
        columns = sum(3 if east_asian_width(letter) == "W" else 1 for letter in words)
        return min(_LONGEST, _GLANCE * min(len(news), 4) + columns / _COLUMNS_A_SECOND)
