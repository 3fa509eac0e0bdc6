"""What the measures run on: the endpoint, a record of their own, and how much to play."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from wolfagents.errors import WolfagentsError
from wolfagents.match.runner import Match
from wolfagents.match.seating import create
from wolfagents.servers import Servers
from wolfagents.settings import Config
from wolfagents.store import Store, Summary
from wolfagents_evals.bench.traffic import Call


@dataclass(frozen=True, slots=True)
class Sizes:
    """The targets are stated for these defaults."""

    prompt_games: int = 64
    games: int = 8
    delay: float = 1
    parallel_games: int = 32
    parallel_delay: float = 0.5
    rounds: int = 7  # of each CPU comparison
    memory_games: tuple[int, int] = (200, 2000)
    offline_games: int = 2000
    timed_offline_games: int = 10


@dataclass(frozen=True, slots=True)
class Rig:
    origin: str
    store: Store
    sizes: Sizes

    def config(self, delay: float, seed: int) -> Config:
        return Config.load(model="bench", base_url=self.url(delay), board="six", seed=seed)

    def url(self, delay: float) -> str:
        return f"{self.origin}/{delay}"

    def drain(self) -> list[Call]:
        """The calls that the endpoint has answered since the last drain, in order of arrival."""
        with urlopen(f"{self.origin}/drain", data=b"", timeout=60) as reply:
            return [Call(**call) for call in json.load(reply)]

    async def play(self, delay: float, seed: int) -> Summary:
        """One game as `wolfagents play` plays it: guarded, traced and stored."""
        config = self.config(delay, seed)
        async with Servers() as servers:
            return await Match(self.store, create(self.store, config), servers).run()

    async def warm_up(self) -> None:
        """An untimed game, which loads what a process loads once."""
        await self.play(0, seed=0)
        self.drain()


@contextmanager
def set_up(sizes: Sizes) -> Iterator[Rig]:
    command = [sys.executable, "-m", "wolfagents_evals.bench.server"]
    with (
        TemporaryDirectory(prefix="wolfagents-bench-") as folder,
        Store(Path(folder)) as store,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        ) as server,
    ):
        assert server.stdout
        if not (port := server.stdout.readline().strip()):
            raise WolfagentsError("The benchmark's endpoint didn't start; see its error above.")
        yield Rig(f"http://127.0.0.1:{int(port)}", store, sizes)
