"""People's seats, and the host's lobby. A link opens its own seat and nothing else."""

import time
from dataclasses import asdict
from typing import Any

from wolfagents.players import SPEECH_LIMIT, HumanPlayer, form
from wolfagents_ui.dashboard import Json, Refusal, links, overview
from wolfagents_ui.dashboard.api import Count, Stream, endpoint
from wolfagents_ui.dashboard.launch import Text
from wolfagents_ui.dashboard.site import Visitor


@endpoint(guests=True)
async def seat(visitor: Visitor, after: Count = 0) -> Stream:
    site, link = visitor.site, visitor.link()
    room = site.room(link.game_id)
    site.enter(link)

    def more() -> Json:
        return {"state": visitor.state(room), "turn": _turn(site.host.person(room.id, link.seat))}

    first = {"about": overview.listed(site.store, room.game) | {"voices": site.speech.offered}}
    async for news in room.news(link.seat, after, more):
        yield news | first | {"now": time.time()}  # the browser's clock may be off
        first = {}


@endpoint(guests=True)
async def move(
    visitor: Visitor, turn: Text, tool: Text, args: dict[str, Any], confirmed: bool = False
) -> Json:
    """`confirmed`: the person has seen what `understand` made of these words."""
    link = visitor.link()
    person = visitor.site.host.person(link.game_id, link.seat)
    if person is None:
        raise Refusal("not_now")
    if why := person.submit(turn, tool, args, confirmed=confirmed):
        raise Refusal("move", why=why)
    visitor.site.changes.touch(link.game_id)
    return {}


@endpoint(guests=True)
async def understand(visitor: Visitor, turn: Text, tool: Text, text: str) -> Json:
    """What offline players would hear in a draft, as values for the form's optional fields."""
    link = visitor.link()
    person = visitor.site.host.person(link.game_id, link.seat)
    return person.understood(turn, tool, text) if person else {}


@endpoint(guests=True)
async def lobby(visitor: Visitor) -> Stream:
    """The links go by the host's own list of wishes, not by seat, so they tell of no role."""
    site, game_id = visitor.site, visitor.link(lobby=True).game_id

    def read() -> Json:
        game, (_, *seats) = site.store.game(game_id), links.of_game(site.store, game_id)
        people = [
            {
                "token": seat.token,
                "joined": seat.joined is not None,
                "role": None if wish == "random" else overview.role(game.setup.legend, wish),
            }
            for seat, wish in zip(seats, game.setup.config.humans, strict=True)
        ]
        return {"about": site.listed(game), "people": people}

    async for value in site.changes.values(read, game_id):
        yield value


def _turn(person: HumanPlayer | None) -> Json | None:
    if not (person and (pending := person.pending)) or pending.answer.done():
        return None
    return asdict(form(person.texts, pending.ask)) | {
        "token": pending.token,
        "number": len(pending.view.turns),  # unlike the token, it outlasts a restart
        "deadline": pending.deadline,
        "limit": SPEECH_LIMIT,
    }
