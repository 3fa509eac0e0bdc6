"""The record as JSON Lines: what `--json` prints, and the export."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from wolfagents.engine.events import Event
from wolfagents.engine.texts import quote
from wolfagents.errors import RecordError
from wolfagents.store.record import DECISION, Store
from wolfagents.store.rows import GameRow, Summary

EXPORT_FORMAT = 1


def event_line(game_id: str, event: Event, text: str) -> dict[str, Any]:
    audience = event.audience if event.public else list(event.audience)
    first = {"game_id": game_id} if event.type == "game_started" else {}
    return {"type": event.type, **first, "audience": audience, "text": text, "data": event.data}


def summary_line(summary: Summary) -> dict[str, Any]:
    return {"type": "summary", **asdict(summary)}


def exportable(store: Store, game_id: str) -> GameRow:
    if (game := store.game(game_id)).secret:
        raise RecordError("A game with people in it can't be exported until it has ended.")
    return game


def export_text(store: Store, game_id: str) -> str:
    return "".join(quote(line) + "\n" for line in _export(store, game_id))


def _export(store: Store, game_id: str) -> Iterator[dict[str, Any]]:
    """A whole game: a header, then its events, decisions and spans, then the summary."""
    game = exportable(store, game_id)
    header = asdict(game) | {"setup": game.setup.model_dump(mode="json")}
    yield {"type": "export", "format": EXPORT_FORMAT, "game_id": header.pop("id"), **header}
    for row in store.events(game.id):
        yield event_line(game.id, row.event, row.text) | {"step": row.step}
    for made in store.decisions(game.id):
        yield {"type": "decision", "step": made.step, **DECISION.dump_python(made.decision)}
    for span in sorted(store.spans(game.id, content=True), key=lambda span: span.start_ns):
        yield {"type": "span", **asdict(span)}
    yield summary_line(store.summary(game.id))
