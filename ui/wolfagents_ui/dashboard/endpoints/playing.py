"""Launching, steering and deleting games. All of it is for the owner."""

from typing import Literal

from wolfagents.match import seating
from wolfagents.settings import destination
from wolfagents.store import delete
from wolfagents_ui.dashboard import Json, Refusal, links
from wolfagents_ui.dashboard.api import endpoint
from wolfagents_ui.dashboard.launch import Launch, Speed, Text
from wolfagents_ui.dashboard.offers import key_of
from wolfagents_ui.dashboard.site import Visitor


@endpoint()
async def catalog(visitor: Visitor) -> Json:
    return visitor.site.launcher.catalog(visitor.lang)


@endpoint()
async def preview(visitor: Visitor, settings: Launch) -> Json:
    return visitor.site.launcher.preview(settings.model_copy(update={"lang": visitor.lang}))


@endpoint(scripts=True)
async def start(visitor: Visitor, settings: Launch) -> Json:
    """Start a game, and return its `id`. One with people also returns its host's link, once."""
    site = visitor.site
    site.host.check_room()
    site.launcher.check(settings.model_copy(update={"lang": visitor.lang}))
    game = site.store.game(seating.create(site.store, site.launcher.settings(settings)))
    answer = {"id": game.id}
    site.host.choose_speed(game.id, settings.speed)
    if game.secret:
        lobby, first, *friends = links.create(site.store, game)
        if friends:
            return answer | {"lobby": lobby.token}
        answer["seat"] = first.token
    site.host.start(game)
    return answer


@endpoint()
async def control(
    visitor: Visitor,
    game: Text,
    action: Literal["pause", "play", "step", "speed", "stop", "resume"],
    speed: Speed | None = None,
) -> Json:
    host, row = visitor.site.host, visitor.game(game)
    if action not in host.controls(row, host.status(row)):
        raise Refusal("not_now")
    host.choose_speed(row.id, speed)
    pacer = host.pacer(row.id)
    if pacer is None:
        for route in row.setup.routes:
            key_of(destination(row.setup.config, route))
        host.start(row)
    elif action == "stop":
        await host.stop(row.id)
    elif action == "step":
        pacer.step()
    elif action != "speed":
        pacer.set(paused=action == "pause")
    visitor.site.changes.touch(row.id)
    return visitor.state(visitor.site.room(row.id))


@endpoint()
def delete_game(visitor: Visitor, game: Text, confirmed: Literal[True]) -> Json:
    row = visitor.game(game)
    if visitor.site.host.status(row) in ("running", "paused"):
        raise Refusal("not_now")
    delete(visitor.site.store, [row.id])
    visitor.site.changes.touch(row.id)
    return {}
