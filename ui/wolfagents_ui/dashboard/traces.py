"""Stored spans, as the page reads them."""

from wolfagents.store import SpanRow, Store
from wolfagents_ui.dashboard import Json


def shown(span: SpanRow) -> Json:
    return {
        "id": span.id,
        "game": span.game_id,
        "parent": span.parent_id,
        "name": span.name,
        "start": span.start_ns / 1e6,
        "end": span.end_ns and span.end_ns / 1e6,
        "error": span.error,
        "attributes": span.attributes,
    }


def in_full(store: Store, span: SpanRow) -> list[Json]:
    """A span with its prompt and reply. Within a turn, that is the whole turn, in order."""
    parent = store.span(span.parent_id) if span.parent_id else None
    turn = next((s for s in (span, parent) if s and s.name.startswith("invoke_agent ")), None)
    if turn is None:
        return [shown(span)]
    sql = "SELECT id FROM spans WHERE game_id = ? AND parent_id = ? ORDER BY start_ns"
    parts = (store.span(row["id"]) for row in store.query(sql, turn.game_id, turn.id))
    return [shown(part) for part in (turn, *parts) if part]
