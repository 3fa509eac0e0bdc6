"""How long a turn may wait for its server."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

# In timeouts: how long a turn may wait in silence, and how long it may last in all.
SILENCE_PER_TURN, LONGEST_TURN = 4, 20


class Deadline:
    """A turn's clock. It stands still while a reply is arriving or a server's queue is moving."""

    def __init__(self, timeout: float) -> None:
        now = asyncio.get_running_loop().time()
        self._due, self._last = now + SILENCE_PER_TURN * timeout, now + LONGEST_TURN * timeout
        self.timeout = timeout
        self._timer: asyncio.Timeout | None = None

    @asynccontextmanager
    async def enforced(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout_at(self._due) as self._timer:
                yield
        finally:
            self._timer = None

    def extend(self, seconds: float) -> None:
        self._due = min(self._due + seconds, self._last)
        if self._timer and not self._timer.expired():
            self._timer.reschedule(self._due)
