"""What `gradio_client` is promised: `start`, in playing.py, and these two."""

from dataclasses import asdict

from wolfagents_ui.dashboard import Json, feed
from wolfagents_ui.dashboard.api import Stream, endpoint
from wolfagents_ui.dashboard.site import Visitor

_VIEWS = {"god": feed.GOD, "public": feed.PUBLIC}


@endpoint(guests=True, scripts=True)
async def follow(visitor: Visitor, game: str, view: str = "") -> Stream:
    """Each event of a game from the first, as `type` and `text`, until it ends or stops.

    `view` is "god", "public" or a seat; by default the widest that is allowed. The last message
    has the type "summary", with the `status` and the `winner`.
    """
    site, row = visitor.site, visitor.game(game)
    room, view, read = site.room(row.id), visitor.view(row, _VIEWS.get(view, view)), 0
    async for _ in site.changes.of(room.id):
        status = room.status  # first, so that no last event is left behind
        rows = site.store.events(room.id, read)
        read += len(rows)
        for seen in feed.seen_in(view, rows):
            yield {"type": seen.event.type, "text": seen.text}
        if status in ("finished", "stopped"):
            yield {"type": "summary", "status": status, "winner": room.game.winner}
            return


@endpoint(guests=True, scripts=True)
def trace(visitor: Visitor, game: str) -> Json:
    """A game's `spans` in the order of their start, each with its exact request and reply."""
    rows = visitor.site.store.spans(visitor.revealed(game).id, content=True)
    return {"spans": [asdict(row) for row in sorted(rows, key=lambda row: row.start_ns)]}
