"""Which measures there are, and running the chosen ones."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator, Sequence
from typing import Any

from wolfagents.errors import ConfigError
from wolfagents_evals.bench import cpu, games, offline
from wolfagents_evals.bench.rig import Rig, Sizes, set_up
from wolfagents_evals.bench.row import Row

Measure = Callable[[Rig], Coroutine[Any, Any, list[Row]]]

MEASURES: dict[str, Measure] = {
    "memory": games.memory,  # first, because a process's peak never falls
    **dict.fromkeys(("calls", "fresh", "prefix"), games.prompts),
    **dict.fromkeys(("waits", "wall"), games.one_at_a_time),
    "parallel": games.at_once,
    "cpu": cpu.cpu,
    "offline": offline.offline,
}
_ON_REQUEST = ("memory", "offline")


def measure(only: Sequence[str], sizes: Sizes) -> Iterator[Row]:
    """The rows of the named measures, or with no names all but the long ones."""
    names = [name.lower() for name in only] or [n for n in MEASURES if n not in _ON_REQUEST]
    if unknown := [name for name in names if name not in MEASURES]:
        raise ConfigError(f"No measure {unknown[0][:40]!r}; use one of {', '.join(MEASURES)}.")
    unwanted = MEASURES.keys() - names
    with set_up(sizes) as rig:
        for run in dict.fromkeys(run for name, run in MEASURES.items() if name in names):
            yield from (row for row in asyncio.run(run(rig)) if row.name not in unwanted)
