"""The games that this server is playing, each a task on its event loop."""

import asyncio
import logging
from dataclasses import dataclass
from functools import partial

from wolfagents.engine import Seat
from wolfagents.errors import WolfagentsError
from wolfagents.match.runner import Match
from wolfagents.players import HumanPlayer
from wolfagents.servers import Draft, Servers
from wolfagents.settings import BUILT_IN, resolve_route
from wolfagents.store import GameRow, Store
from wolfagents_ui.dashboard import Refusal, links
from wolfagents_ui.dashboard.changes import Changes
from wolfagents_ui.dashboard.pacing import FULL_SPEED, Pacer

MAX_GAMES = 16
_DRAFT_LENGTH = 400  # characters; a card shows the end of a longer one
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Running:
    match: Match
    pacer: Pacer
    task: asyncio.Task[None]


class Host:
    def __init__(self, store: Store, changes: Changes) -> None:
        self._store, self._changes = store, changes
        self._running: dict[str, _Running] = {}
        self._speeds: dict[str, float] = {}  # those that someone has chosen
        self._drafts: dict[str, dict[Seat, Draft]] = {}
        self.servers = Servers()  # shared, so that a server's limit holds for all games together

    def check_room(self) -> None:
        if len(self._running) >= MAX_GAMES:
            raise Refusal("busy", limit=MAX_GAMES)

    def start(self, game: GameRow) -> None:
        """Play a stored game from where it stands."""
        self.check_room()
        overhear = None if game.setup.people else partial(self._overhear, game.id)
        match = Match(self._store, game.id, self.servers, on_draft=overhear)
        pacer = Pacer(self.speed(game)[0], people=game.secret)
        task = asyncio.create_task(self._play(match, pacer))
        task.add_done_callback(lambda _: self._ended(game.id))
        self._running[game.id] = _Running(match, pacer, task)
        links.mark(self._store, game.id, links.LOBBY)

    def speed(self, game: GameRow) -> tuple[float, bool]:
        """With whether it was chosen. An LLM is slow enough as it is."""
        config = game.setup.config  # not the seats, which would tell a person's role
        named = (None, *config.roles.values(), *config.seats.values())
        routes = [resolve_route(config, r) for r in named] if game.secret else game.setup.routes
        usual = 1 if any(route.model in (None, *BUILT_IN) for route in routes) else FULL_SPEED
        return self._speeds.get(game.id, usual), game.id in self._speeds

    def choose_speed(self, game_id: str, speed: float | None) -> None:
        if speed is not None:
            self._speeds[game_id] = speed
            if pacer := self.pacer(game_id):
                pacer.set(speed=speed)

    def drafts(self, game_id: str) -> dict[Seat, str]:
        """The reasoning that seats are writing, or have written for a batch that is still open."""
        drafts = self._drafts.get(game_id, {})
        return {seat: draft.reasoning[-_DRAFT_LENGTH:] for seat, draft in drafts.items()}

    def revive(self, game: GameRow) -> None:
        """Play on with a game of people that only the server's exit had stopped."""
        if game.error is None and self.status(game) == "stopped":
            lobby = links.of_game(self._store, game.id)[0]
            if lobby.joined and len(self._running) < MAX_GAMES:
                try:
                    self.start(game)
                except WolfagentsError as error:
                    self._failed(game.id, error)

    async def stop(self, game_id: str) -> None:
        links.mark(self._store, game_id, links.LOBBY, joined=False)
        task = self._running[game_id].task
        task.cancel()
        await asyncio.wait([task])

    async def close(self) -> None:
        tasks = [running.task for running in self._running.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self.servers.__aexit__()

    def pacer(self, game_id: str) -> Pacer | None:
        return self._running[game_id].pacer if game_id in self._running else None

    def person(self, game_id: str, seat: Seat) -> HumanPlayer | None:
        running = self._running.get(game_id)
        player = running.match.players[seat] if running else None
        return player if isinstance(player, HumanPlayer) else None

    def status(self, game: GameRow) -> str:
        """One of lobby, running, paused, stopped and finished."""
        if game.winner is None and (pacer := self.pacer(game.id)):
            return "paused" if pacer.paused else "running"
        status = self._store.status(game)
        return "lobby" if status == "stopped" and game.secret and not game.trace_id else status

    def controls(self, game: GameRow, status: str) -> list[str]:
        """What the owner may do to a game now."""
        if status in ("stopped", "lobby"):
            in_terminal = game.secret and not links.of_game(self._store, game.id)
            return [] if in_terminal else ["resume"]
        if status == "finished" or game.id not in self._running:
            return []
        if game.secret:  # steps would count those who act at night
            return ["speed", "stop"]
        return ["play" if status == "paused" else "pause", "step", "speed", "stop"]

    async def _play(self, match: Match, pacer: Pacer) -> None:
        drafts = self._drafts[match.id] = {}
        try:
            await match.run(on_event=lambda _: drafts.clear(), pace=pacer)
        except WolfagentsError as error:
            self._failed(match.id, error)
        except Exception as error:
            _log.exception("Game %s crashed.", match.id)
            self._store.update_game(match.id, error=type(error).__name__)

    def _overhear(self, game_id: str, seat: Seat, draft: Draft) -> None:
        self._drafts[game_id][seat] = draft
        self._changes.wake(game_id)

    def _ended(self, game_id: str) -> None:
        del self._running[game_id]
        self._drafts.pop(game_id, None)
        self._changes.touch(game_id)

    def _failed(self, game_id: str, error: WolfagentsError) -> None:
        _log.warning("Game %s stopped: %s", game_id, error)
        self._store.update_game(game_id, error=str(error))
