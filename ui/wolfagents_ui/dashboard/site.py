"""What the routes share, and who may see what."""

import secrets
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header, Request

from wolfagents.engine import Lang
from wolfagents.errors import RecordError
from wolfagents.store import GameRow, Store
from wolfagents_ui.dashboard import Json, Refusal, links, overview
from wolfagents_ui.dashboard.hosting import Host
from wolfagents_ui.dashboard.launch import Launcher


@dataclass(frozen=True)
class Site:
    store: Store
    launcher: Launcher
    host: Host
    token: str | None  # None on loopback, where every visitor is the owner

    def state(self, game: GameRow, owner: bool) -> Json:
        """How a game stands now. Why it stopped may name a URL, so that stays on this machine."""
        status, pacer = self.host.status(game), self.host.pacer(game.id)
        state: Json = {"status": status, "secret": game.secret, "failed": game.error is not None}
        if owner and not self.token:
            state["error"] = game.error
        if owner:
            state["controls"] = self.host.controls(game, status)
            state["speed"] = pacer and pacer.speed
        return state

    def listed(self, game: GameRow, lang: Lang | None = None) -> Json:
        return overview.listed(game, lang) | {"status": self.host.status(game)}


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


Here = Annotated[Site, Depends(_site)]


async def _is_owner(site: Here, authorization: Annotated[str, Header()] = "") -> bool:
    return site.token is None or secrets.compare_digest(
        authorization.encode(), f"Bearer {site.token}".encode()
    )


IsOwner = Annotated[bool, Depends(_is_owner)]
LinkToken = Annotated[str, Header(alias="x-link")]


async def owner_only(owner: IsOwner) -> None:
    if not owner:
        raise Refusal(401, "token")


async def _readable(game_id: str, site: Here, owner: IsOwner, token: LinkToken = "") -> GameRow:
    """Any game for the owner; for someone with a seat's link, that game once it has ended."""
    if not owner:
        link = links.find(site.store, token)
        if not link or link.game_id != game_id or site.store.game(game_id).secret:
            raise Refusal(401, "token")
    try:
        return site.store.game(game_id)
    except RecordError:
        raise Refusal(404, "no_game") from None


Readable = Annotated[GameRow, Depends(_readable)]


async def _revealed(game: Readable) -> GameRow:
    if game.secret:
        raise Refusal(403, "secret")
    return game


Revealed = Annotated[GameRow, Depends(_revealed)]
