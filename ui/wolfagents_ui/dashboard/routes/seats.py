"""People's seats, and the host's lobby. A link opens its own seat and nothing else."""

import time
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Depends
from pydantic import BaseModel

from wolfagents.players import SPEECH_LIMIT, form
from wolfagents_ui.dashboard import Json, Refusal, feed, links, overview
from wolfagents_ui.dashboard.launch import Text
from wolfagents_ui.dashboard.routes.reading import Count
from wolfagents_ui.dashboard.site import Here, IsOwner, LinkToken

router = APIRouter()


class Move(BaseModel):
    turn: Text
    tool: Text
    args: dict[str, Any]


async def _seat_link(site: Here, token: LinkToken = "") -> links.Link:
    link = links.find(site.store, token)
    if link is None or link.seat == links.LOBBY:
        raise Refusal(404, "no_link")
    return link


SeatLink = Annotated[links.Link, Depends(_seat_link)]


@router.get("/seat")
async def seat(site: Here, link: SeatLink, owner: IsOwner, after: Count = 0) -> Json:
    game = site.store.game(link.game_id)
    if not link.joined:
        links.mark(site.store, game.id, link.seat)
    site.host.revive(game)
    state = site.state(game, owner)
    news: Json = {
        "view": link.seat,
        "state": state,
        "lines": feed.read(site.store, game, link.seat, after),
        "waiting": feed.waiting(site.store, game, link.seat)
        if state["status"] == "running"
        else {},
    }
    if after == 0:
        news["about"] = overview.listed(game)
    person = site.host.person(game.id, link.seat)
    if person and (pending := person.pending) and not pending.answer.done():
        news["turn"] = asdict(form(person.texts, pending.ask)) | {
            "token": pending.token,
            "seconds": pending.deadline - time.time(),
            "limit": SPEECH_LIMIT,
        }
    return news


@router.post("/seat")
async def move(site: Here, link: SeatLink, move: Move) -> Json:
    person = site.host.person(link.game_id, link.seat)
    if person is None:
        raise Refusal(409, "not_now")
    if why := person.submit(move.turn, move.tool, move.args):
        raise Refusal(409, "move", why=why)
    return {}


@router.get("/lobby")
async def lobby(site: Here, owner: IsOwner, token: LinkToken = "") -> Json:
    """The links go by the host's own list of wishes, not by seat, so they tell of no role."""
    link = links.find(site.store, token)
    if link is None or link.seat != links.LOBBY:
        raise Refusal(404, "no_link")
    game = site.store.game(link.game_id)
    config, (_, *seats) = game.setup.config, links.of_game(site.store, game.id)
    people = [
        {
            "token": seat.token,
            "joined": seat.joined is not None,
            "role": None if wish == "random" else overview.role(game.setup.legend, wish),
        }
        for seat, wish in zip(seats, config.humans, strict=True)
    ]
    return {"about": overview.listed(game), "state": site.state(game, owner), "people": people}
