"""Where trial games are played: a throwaway record, and a clock that skips every wait."""

import asyncio
import os
import selectors
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar
from unittest.mock import patch

from wolfagents.store import Store

T = TypeVar("T")

_NO_EXPORT = {"OTEL_SDK_DISABLED": "true"}


@contextmanager
def scratch_store() -> Iterator[Store]:
    """Neither the user's record nor their tracing back end hears of these games."""
    with (
        patch.dict(os.environ, _NO_EXPORT),
        TemporaryDirectory(prefix="wolfagents-eval-") as folder,
        Store(Path(folder)) as store,
    ):
        store.query("PRAGMA synchronous = OFF")
        yield store


def on_virtual_clock(work: Coroutine[Any, Any, T]) -> T:
    """Run work that does no I/O. Sleeps and timeouts pass in order, and at once."""
    with asyncio.Runner(loop_factory=_VirtualLoop) as runner:
        return runner.run(work)


class _Skipper(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout is None:
            raise RuntimeError("stalled: every task waits, and no timeout is running")
        self.now += timeout
        return []


class _VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self) -> None:
        self._skipper = _Skipper()
        super().__init__(self._skipper)

    def time(self) -> float:
        return self._skipper.now
