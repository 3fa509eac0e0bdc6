"""Reading the record: games, their spans, and exports."""

from typing import Annotated, Literal

from pydantic import Field

from wolfagents.engine import MODES
from wolfagents.games.registry import GAMES
from wolfagents.store import Search, Store, export_text, search
from wolfagents_ui.dashboard import Json, Refusal, feed, overview, recordings, traces
from wolfagents_ui.dashboard.api import Count, Stream, endpoint
from wolfagents_ui.dashboard.export import html_replay
from wolfagents_ui.dashboard.launch import Text
from wolfagents_ui.dashboard.site import Visitor

Wanted = Annotated[str, Field(max_length=200)]


@endpoint(guests=True)
async def alive(visitor: Visitor) -> Stream:
    """Tells a page that has lost the server when it is back."""
    yield {}


@endpoint()
async def history(
    visitor: Visitor,
    page: Count = 0,
    size: Literal[4, 25] = 25,
    model: Wanted = "",
    winner: Wanted = "",
    guardrail: Wanted = "",
    text: Wanted = "",
) -> Stream:
    site, wanted = visitor.site, Search(model, winner, guardrail, " ".join(text.split()))

    def read() -> Json:
        with Store(site.store.folder) as own:  # a long search would hold up games' writes
            games = search(own, wanted, size + 1, page * size)
        listed = [site.listed(game, visitor.lang) for game in games[:size]]
        return {"games": listed, "more": len(games) > size}

    async for value in site.changes.values(read):
        yield value


@endpoint()
def filters(visitor: Visitor) -> Json:
    """The winners and guardrails that the history can be filtered by, with their names."""
    site = visitor.site
    with Store(site.store.folder) as own:
        sql = "SELECT winner, max(id) FROM games WHERE winner IS NOT NULL GROUP BY winner"
        won = {winner: own.game(game_id).setup.legend for winner, game_id in own.query(sql)}
    texts = GAMES[site.launcher.config.game].texts_in(visitor.lang)
    return {
        "winner": [[key, legend.translated(visitor.lang).name(key)] for key, legend in won.items()],
        "guardrail": [[mode, texts.name(mode)] for mode in MODES]
        + [[each.name, each.name] for each in site.launcher.config.guardrails],
    }


@endpoint()
def open_recording(visitor: Visitor, game: Text) -> Json:
    if game not in recordings.recordings():
        raise Refusal("no_game")
    recordings.add_to(visitor.site.store, game)
    return {}


@endpoint(guests=True)
async def watch(visitor: Visitor, game: Text, view: Text = "", after: Count = 0) -> Stream:
    """One view of a game, as it goes."""
    store, row = visitor.site.store, visitor.game(game)
    room, view = visitor.site.room(row.id), visitor.view(row, view)
    about = overview.listed(store, row) | (
        overview.god_view(store, row) if view == feed.GOD else {}
    )
    first = {"about": about | {"voices": visitor.site.speech.offered}}
    async for news in room.news(view, after, lambda: {"state": visitor.state(room)}):
        news["again"]["view"] = view  # the widest one may be another by then
        yield news | first
        first = {}


@endpoint(guests=True)
async def spans(visitor: Visitor, game: Text, after: Count = 0) -> Stream:
    """Each span as it starts and as it ends, without its prompt and reply."""
    site, first = visitor.site, True
    room = site.room(visitor.revealed(game).id)
    async for _ in site.changes.of(room.id):
        finished = room.status == "finished"
        if (rows := site.store.spans(room.id, after)) or first:
            after, first = rows[-1].revision if rows else after, False
            yield {"spans": list(map(traces.shown, rows)), "again": {"after": after}}
        if finished:
            return


@endpoint(guests=True)
def span(visitor: Visitor, game: Text, span: Text) -> Json:
    store, row = visitor.site.store, visitor.revealed(game)
    found = store.span(span)
    turns = {made.decision.span_id for made in store.decisions(row.id)} - {None}
    # A fork's early decisions were made in another game.
    if not found or not (found.game_id == row.id or turns & {found.id, found.parent_id}):
        raise Refusal("no_span")
    return {"spans": traces.in_full(store, found)}


@endpoint(guests=True)
def export_html(visitor: Visitor, game: Text) -> Json:
    return {"text": html_replay(visitor.site.store, visitor.revealed(game).id)}


@endpoint()
def export_jsonl(visitor: Visitor, game: Text) -> Json:
    return {"text": export_text(visitor.site.store, visitor.revealed(game).id)}
