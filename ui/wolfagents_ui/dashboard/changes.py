"""Wakes the page's streams when something that they show has changed."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable
from itertools import count
from typing import TypeVar

from wolfagents.store import Store
from wolfagents_ui.dashboard import Refusal

T = TypeVar("T")

# Seconds between two messages of a stream, so that a burst of changes travels as one.
_GAP, _GAP_FOR_EACH_VIEWER, _GAP_FOR_LISTS = 0.03, 0.003, 0.5
_OUTSIDE_GAP, _SWEEP = 0.25, 20  # seconds; checks


class Changes:
    """Make it on the server's event loop."""

    def __init__(self, store: Store) -> None:
        self._store, self._loop = store, asyncio.get_running_loop()
        self._streams: defaultdict[str | None, set[asyncio.Event]] = defaultdict(set)
        self._versions: Counter[str | None] = Counter()
        self._closed = False
        self._outside = asyncio.create_task(self._notice_other_processes())
        store.on_change = self.touch

    def close(self) -> None:
        """End every stream, since the server waits for them before it exits."""
        self._closed = True
        self._store.on_change = lambda game_id: None
        self._outside.cancel()
        self.wake(*self._streams)

    def version(self, game_id: str) -> int:
        return self._versions[game_id] + self._versions[None]

    def touch(self, game_id: str = "") -> None:
        """A game has changed, or with none named, some other list. Any thread may say so."""
        self._versions[game_id] += 1
        self._loop.call_soon_threadsafe(self.wake, game_id, None)

    def wake(self, *game_ids: str | None) -> None:
        for game_id in game_ids:
            for changed in self._streams.get(game_id, ()):
                changed.set()

    async def of(self, game_id: str | None) -> AsyncIterator[None]:
        """Yields at once, and then whenever this game has changed; with None, any game."""
        changed, streams = asyncio.Event(), self._streams[game_id]
        streams.add(changed)
        try:
            while not self._closed:
                changed.clear()
                yield
                gap = _GAP + _GAP_FOR_EACH_VIEWER * len(streams) if game_id else _GAP_FOR_LISTS
                await asyncio.sleep(gap)
                await changed.wait()
            raise Refusal("closing")
        finally:
            streams.discard(changed)
            if not streams:
                del self._streams[game_id]

    async def values(self, read: Callable[[], T], game_id: str | None = None) -> AsyncIterator[T]:
        """What `read` returns, and then each other value that it comes to return."""
        last: T | None = None
        async for _ in self.of(game_id):
            began = self._loop.time()
            value, took = await asyncio.to_thread(read), self._loop.time() - began
            if value != last:
                yield (last := value)
            await asyncio.sleep(min(4 * took, 2))  # so that a slow read leaves the games their CPU

    async def _notice_other_processes(self) -> None:
        """SQLite can't announce a terminal's game, and nothing announces a killed process."""
        seen = self._store.outside_writes()
        for check in count():
            await asyncio.sleep(_OUTSIDE_GAP)
            before, seen = seen, self._store.outside_writes()
            if seen != before or check % _SWEEP == 0:
                self._versions[None] += 1
                self.wake(*self._streams)
