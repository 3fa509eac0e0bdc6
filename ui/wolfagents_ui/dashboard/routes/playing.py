"""Launching, steering and forking games. All of it is for the owner."""

from dataclasses import asdict
from typing import Any, Literal

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, ConfigDict

from wolfagents.match import replay, seating
from wolfagents.players import form
from wolfagents.store import delete
from wolfagents_ui.dashboard import Json, Refusal, links
from wolfagents_ui.dashboard.gate import language
from wolfagents_ui.dashboard.launch import Launch, Speed, Text
from wolfagents_ui.dashboard.site import Here, Readable, Revealed, owner_only

router = APIRouter(dependencies=[Depends(owner_only)])


class Control(BaseModel):
    action: Literal["pause", "play", "step", "speed", "stop", "resume"]
    speed: Speed | None = None


class Deletion(BaseModel):
    confirmed: Literal[True]


class Fork(BaseModel):
    model_config = ConfigDict(extra="forbid")

    step: int
    seat: Text
    tool: Text | None = None  # None: ask the seat again
    args: dict[str, Any] = {}
    model: Text | None = None
    everyone: bool = False
    speed: Speed | None = None


@router.get("/catalog")
async def catalog(site: Here, request: Request) -> Json:
    return site.launcher.catalog(language(request))


@router.post("/preview")
async def preview(site: Here, launch: Launch) -> Json:
    return site.launcher.preview(launch)


@router.post("/games")
async def launch_game(site: Here, launch: Launch) -> Json:
    """A game with people answers with its host's link, which is never given out again."""
    site.host.check_room()
    game = site.store.game(seating.create(site.store, site.launcher.settings(launch)))
    answer = {"id": game.id}
    if game.secret:
        lobby, first, *friends = links.create(site.store, game)
        if friends:
            return answer | {"lobby": lobby.token}
        answer["seat"] = first.token
    site.host.start(game, launch.speed)
    return answer


@router.post("/games/{game_id}/control")
async def control(site: Here, game: Readable, order: Control) -> Json:
    game = site.store.game(game.id)  # as it is now: a double click may have come first
    if order.action not in site.host.controls(game, site.host.status(game)):
        raise Refusal(409, "not_now")
    pacer = site.host.pacer(game.id)
    if pacer is None:
        site.host.start(game, order.speed)
    elif order.action == "stop":
        await site.host.stop(game.id)
    elif order.action == "step":
        pacer.step()
    elif order.action == "speed":
        pacer.set(speed=order.speed)
    else:
        pacer.set(paused=order.action == "pause")
    return site.state(site.store.game(game.id), owner=True)


@router.post("/games/{game_id}/delete")
def delete_game(site: Here, game: Readable, _: Deletion) -> Json:
    delete(site.store, [game.id])
    return {}


@router.get("/games/{game_id}/forks")
async def forks(site: Here, game: Revealed) -> Json:
    """The game's forks, and the decisions from which another could start."""
    legend = game.setup.legend
    decisions = [
        {
            "step": row.step,
            "seat": row.decision.seat,
            "tool": legend.text("tools", row.decision.move.tool, "label"),
            "said": " ".join(legend.name(str(v)) for v in row.decision.move.args.values() if v),
        }
        for row in site.store.decisions(game.id)
    ]
    listed = [site.listed(fork) for fork in site.store.forks(game.id)]
    return {"decisions": decisions, "forks": listed, "models": site.launcher.models}


@router.get("/games/{game_id}/ask")
async def ask_at(site: Here, game: Revealed, step: int, seat: str) -> Json:
    table, _, _ = replay.restore(site.store, game, until=step)
    ask = next((ask for ask in table.asks if ask.seat == seat and table.step == step), None)
    if ask is None:
        raise Refusal(404, "no_decision")
    return asdict(form(table.game.texts, ask))


@router.post("/games/{game_id}/forks")
async def fork_game(site: Here, game: Revealed, fork: Fork) -> Json:
    site.host.check_room()
    fork_id = replay.fork(
        site.store,
        game.id,
        fork.step,
        fork.seat,
        move=(fork.tool, fork.args) if fork.tool else None,
        route=site.launcher.route(fork.model) if fork.model else None,
        everyone=fork.everyone,
    )
    site.host.start(site.store.game(fork_id), fork.speed)
    return {"id": fork_id}
