"""What the endpoints share, and who may see what."""

import secrets
from collections.abc import Mapping
from weakref import WeakValueDictionary

from wolfagents.engine import Lang
from wolfagents.errors import RecordError
from wolfagents.settings import Destination
from wolfagents.store import GameRow, Store
from wolfagents_ui.dashboard import Json, Refusal, feed, links, overview
from wolfagents_ui.dashboard.changes import Changes
from wolfagents_ui.dashboard.grading import Grading
from wolfagents_ui.dashboard.hosting import Host
from wolfagents_ui.dashboard.launch import Launcher
from wolfagents_ui.dashboard.room import Room
from wolfagents_ui.dashboard.speech import Speech


class Site:
    def __init__(self, store: Store, launcher: Launcher, token: str | None) -> None:
        """With no `token`, as on loopback, every visitor is the owner."""
        self.store, self.launcher, self.token = store, launcher, token
        self.changes = Changes(store)
        self.host = Host(store, self.changes)
        self.speech = Speech(launcher.config, self.host.servers)
        self.grading = Grading(self.changes.touch)
        self.keys: dict[str, Destination] = {}  # the servers that a key was pasted for, by URL
        self._rooms: WeakValueDictionary[str, Room] = WeakValueDictionary()

    async def close(self) -> None:
        await self.grading.stop()
        await self.host.close()
        for to in self.keys.values():
            to.hold_key(None)

    def hold_key(self, to: Destination, key: str | None) -> None:
        to.hold_key(key)
        self.keys = {
            url: each for url, each in (self.keys | {to.base_url: to}).items() if each.holds_key
        }

    def enter(self, link: links.Link) -> None:
        """Someone has opened a seat's link."""
        if not link.joined:
            links.mark(self.store, link.game_id, link.seat)
        self.host.revive(self.store.game(link.game_id))

    def room(self, game_id: str) -> Room:
        return self._rooms.setdefault(game_id, Room(self.store, self.host, self.changes, game_id))

    def listed(self, game: GameRow, lang: Lang | None = None) -> Json:
        return overview.listed(self.store, game, lang) | {"status": self.host.status(game)}


class Visitor:
    """Whoever sent a request: the owner, or a guest with at most a link."""

    def __init__(self, site: Site, headers: Mapping[str, str]) -> None:
        self.site, self.lang = site, language(headers)
        self.owner = site.token is None or secrets.compare_digest(
            headers.get("authorization", "").encode(), f"Bearer {site.token}".encode()
        )
        self._link = headers.get("x-link", "")

    def game(self, game_id: str) -> GameRow:
        """Any game for the owner; for someone with a seat's link, that game once it has ended."""
        store = self.site.store
        if not self.owner:
            link = links.find(store, self._link)
            if not link or link.game_id != game_id or store.game(game_id).secret:
                raise Refusal("token")
        try:
            return store.game(game_id)
        except RecordError:
            raise Refusal("no_game") from None

    def revealed(self, game_id: str) -> GameRow:
        """A game of which this visitor may see everything."""
        if (game := self.game(game_id)).secret:
            raise Refusal("secret")
        return game

    def view(self, game: GameRow, wanted: str) -> str:
        """With none named, the widest that is allowed."""
        view = wanted or (feed.PUBLIC if game.secret else feed.GOD)
        if game.secret and view != feed.PUBLIC:
            raise Refusal("secret")
        if view not in (feed.GOD, feed.PUBLIC, *game.setup.seats):
            raise Refusal("no_view")
        return view

    def link(self, *, lobby: bool = False) -> links.Link:
        """The visitor's link to a seat, or to the host's lobby."""
        link = links.find(self.site.store, self._link)
        if link is None or (link.seat == links.LOBBY) != lobby:
            raise Refusal("no_link")
        return link

    def sits_at(self, game_id: str, seat: str) -> bool:
        link = links.find(self.site.store, self._link)
        return bool(link and link.seat and (link.game_id, link.seat) == (game_id, seat))

    def state(self, room: Room) -> Json:
        """How a game stands now. Why it stopped may name a URL, so that stays on this machine."""
        game, host = room.game, self.site.host
        state: Json = {"status": room.status, "secret": game.secret, "failed": bool(game.error)}
        if self.owner and game.error and not (self.site.token or game.error_is_secret):
            state["error"] = room.why_stopped(self.lang)
        if self.owner:
            state["controls"] = host.controls(game, room.status)
            state["speed"], state["speed_chosen"] = host.speed(game)
        return state


def language(headers: Mapping[str, str]) -> Lang:
    return "zh" if headers.get("x-lang") == "zh" else "en"
