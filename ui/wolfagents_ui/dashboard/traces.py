"""Stored spans, as the page reads them."""

import json

from wolfagents.store import GameRow, SpanRow, Store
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


def unfinished_turns(store: Store, game_id: str) -> list[Json]:
    """The attributes of each turn that is still open, or that ended in an error."""
    sql = "SELECT attributes FROM spans WHERE game_id = ? AND name LIKE 'invoke_agent %'"
    rows = store.query(f"{sql} AND (end_ns IS NULL OR error IS NOT NULL)", game_id)
    return [json.loads(row[0]) for row in rows]


def objected_to(store: Store, turn_id: str, number: int) -> Json:
    """The call behind a turn's intervention of this number: its span, and the tools concerned."""
    if (turn := store.span(turn_id)) is None:
        return {}
    sql = "SELECT id, name, attributes FROM spans WHERE game_id = ? AND parent_id = ?"
    rows = store.query(f"{sql} ORDER BY start_ns", turn.game_id, turn.id)
    parts = [(row["id"], row["name"].split()[0], json.loads(row["attributes"])) for row in rows]
    places = [place for place, (_, kind, _) in enumerate(parts) if kind == "guardrail"]
    if number >= len(places):
        return {}
    draft = parts[places[number]][2].get("wolfagents.draft")
    for span_id, kind, said in reversed(parts[: places[number]]):
        if kind == "chat":  # it failed, or made no call
            return {"span": span_id}
        if draft and said.get("gen_ai.tool.call.arguments") == draft:
            due = turn.attributes["wolfagents.tools"]
            return {"span": span_id, "tool": said["gen_ai.tool.name"], "due": due}
    return {}


def by_hand(store: Store, game: GameRow) -> list[Json]:
    """The move that a fork began with, shaped as a span. No turn made it, so it has none."""
    if game.fork_step is None:
        return []
    return [
        {
            "id": None,
            "name": f"execute_tool {made.move.tool}",
            "start": game.created * 1000,
            "end": game.created * 1000,
            "attributes": {
                "gen_ai.tool.name": made.move.tool,
                "gen_ai.tool.call.arguments": json.dumps(made.move.args, ensure_ascii=False),
                "wolfagents.seat": made.seat,
                "wolfagents.step": row.step,
                "wolfagents.source": made.source,
                "wolfagents.outcome": "accepted",
            },
        }
        for row in store.decisions(game.id, game.fork_step)
        if (made := row.decision).source == "edited" and row.step == game.fork_step
    ]
