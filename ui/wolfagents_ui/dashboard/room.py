"""One game as its viewers read it. They share each reading, so twenty cost little more than one."""

from collections.abc import AsyncIterator, Callable, Hashable
from typing import Any, TypeVar

from wolfagents.engine import Lang
from wolfagents.errors import RecordError
from wolfagents.store import GameRow, Store
from wolfagents_ui.dashboard import Json, Refusal, feed, wording
from wolfagents_ui.dashboard.changes import Changes
from wolfagents_ui.dashboard.hosting import Host
from wolfagents_ui.dashboard.usage import Meter

T = TypeVar("T")


class Room:
    def __init__(self, store: Store, host: Host, changes: Changes, game_id: str) -> None:
        self._store, self._host, self._changes, self.id = store, host, changes, game_id
        self._version = -1
        self._read: dict[Hashable, Any] = {}  # since the last change
        self._lines: dict[tuple[str, bool], tuple[int, list[Json]]] = {}  # with the events read
        self._meter = Meter(store, game_id)

    @property
    def game(self) -> GameRow:
        try:
            return self._once("game", lambda: self._store.game(self.id))
        except RecordError:
            raise Refusal("no_game") from None

    @property
    def status(self) -> str:
        return self._once("status", lambda: self._host.status(self.game))

    def why_stopped(self, lang: Lang) -> str:
        return self._once(("why", lang), lambda: wording.why_stopped(self._store, self.game, lang))

    def lines(self, view: str) -> list[Json]:
        stored = self._once("events", lambda: feed.count(self._store, self.id))
        read, lines = self._lines.get(key := (view, self.game.secret), (0, []))
        if read < stored:
            lines += feed.read(self._store, self.game, view, len(lines))
            self._lines[key] = stored, lines
        return lines

    async def news(self, view: str, after: int, more: Callable[[], Json]) -> AsyncIterator[Json]:
        """A view's lines after the first `after`, and how things stand, until the game has ended.

        Nothing is sent unless it differs for this view: even an empty message would tell people
        that someone has moved at night. `again` says where to go on after a lost connection.
        """
        last = None
        async for _ in self._changes.of(self.id):
            finished = self.status == "finished"  # first, so that no last line is left behind
            now, lines = self._now(view) | more(), self.lines(view)[after:]
            if lines or now != last:
                after, last = after + len(lines), now
                yield now | {"view": view, "lines": lines, "again": {"after": after}}
            if finished:
                return

    def _now(self, view: str) -> Json:
        now: Json = {"waiting": {}}
        if self.status == "running":
            now["waiting"] = self._once(view, lambda: feed.waiting(self._store, self.game, view))
        if view == feed.GOD:
            now["drafts"] = self._host.drafts(self.id)
            now["usage"] = self._once("usage", lambda: self._meter.read(self.game))
        return now

    def _once(self, key: Hashable, read: Callable[[], T]) -> T:
        if (version := self._changes.version(self.id)) != self._version:
            self._version, self._read = version, {}
        if key not in self._read:
            self._read[key] = read()
        return self._read[key]  # type: ignore[no-any-return]
