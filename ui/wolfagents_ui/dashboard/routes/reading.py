"""Reading the record: games, their spans, and exports."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from wolfagents.engine import LANGS
from wolfagents.store import export_text
from wolfagents_ui.dashboard import Json, Refusal, feed, overview, page_texts, traces
from wolfagents_ui.dashboard.export import html_replay
from wolfagents_ui.dashboard.gate import language
from wolfagents_ui.dashboard.site import Here, IsOwner, Readable, Revealed, owner_only

router = APIRouter()
PAGE = 25  # games in a page of the history
Count = Annotated[int, Query(ge=0, le=2**53)]


@router.get("/texts")
async def texts(site: Here) -> Json:
    return {"lang": site.launcher.config.lang, "texts": {lang: page_texts(lang) for lang in LANGS}}


@router.get("/games", dependencies=[Depends(owner_only)])
async def history(site: Here, request: Request, page: Count = 0) -> Json:
    games = site.store.games(PAGE + 1, page * PAGE)
    listed = [site.listed(game, language(request)) for game in games[:PAGE]]
    return {"games": listed, "more": len(games) > PAGE}


@router.get("/games/{game_id}")
async def watch(
    site: Here, game: Readable, owner: IsOwner, view: str = "", after: Count = 0
) -> Json:
    """What is new in one view. With none named, the widest that is allowed."""
    view = view or (feed.PUBLIC if game.secret else feed.GOD)
    if game.secret and view != feed.PUBLIC:
        raise Refusal(403, "secret")
    if view not in (feed.GOD, feed.PUBLIC, *game.setup.seats):
        raise Refusal(404, "no_view")
    state = site.state(game, owner)
    news: Json = {
        "view": view,
        "state": state,
        "lines": feed.read(site.store, game, view, after),
        "waiting": feed.waiting(site.store, game, view) if state["status"] == "running" else {},
    }
    if after == 0:
        more: Json = overview.god_view(game) if view == feed.GOD else {}
        news["about"] = overview.listed(game) | more
    return news


@router.get("/games/{game_id}/spans")
def spans(site: Here, game: Revealed, after: Count = 0) -> Json:
    rows = site.store.spans(game.id, after)
    return {"spans": list(map(traces.shown, rows)), "after": rows[-1].revision if rows else after}


@router.get("/games/{game_id}/spans/{span_id}")
def span(site: Here, game: Revealed, span_id: str) -> Json:
    found = site.store.span(span_id)
    turns = {row.decision.span_id for row in site.store.decisions(game.id)} - {None}
    # A fork's early decisions were made in another game.
    if not found or not (found.game_id == game.id or turns & {found.id, found.parent_id}):
        raise Refusal(404, "no_span")
    return {"spans": traces.in_full(site.store, found)}


@router.get("/games/{game_id}/export.html")
def export_html(site: Here, game: Revealed) -> Response:
    return _download(html_replay(site.store, game.id), f"{game.id}.html")


@router.get("/games/{game_id}/export.jsonl", dependencies=[Depends(owner_only)])
def export_jsonl(site: Here, game: Revealed) -> Response:
    return _download(export_text(site.store, game.id), f"{game.id}.jsonl")


def _download(text: str, name: str) -> Response:
    headers = {"content-disposition": f'attachment; filename="wolfagents-{name}"'}
    return Response(text, media_type="application/octet-stream", headers=headers)
