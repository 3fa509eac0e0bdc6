"""A game's events as the lines that one view may read. All filtering happens here."""

import json
from dataclasses import replace
from typing import Any

from wolfagents.engine import Card, Decision, Event, Seat, cards
from wolfagents.store import EventRow, GameRow, Legend, Store
from wolfagents_ui.dashboard import Json, overview, traces

GOD, PUBLIC = "@god", "@public"  # any other view is a seat
_MARKS = ("claim", "checked_wolf", "checked_good", "accusation", "target", "cover", "push")
_CARD_KEYS = {"seats", "roles", "out", "facts"}


def count(store: Store, game_id: str) -> int:
    return int(store.query("SELECT count(*) FROM events WHERE game_id = ?", game_id)[0][0])


def seen_in(view: str, rows: list[EventRow]) -> list[EventRow]:
    if view == GOD:
        return rows
    seat = None if view == PUBLIC else view
    return [replace(row, event=seen) for row in rows if (seen := row.event.seen_by(seat))]


def read(store: Store, game: GameRow, view: str, after: int) -> list[Json]:
    """The lines after the first `after`. Lines are counted within the view, so leave no gaps."""
    rows = seen_in(view, store.events(game.id))
    if len(rows) <= after:
        return []
    legend = game.setup.legend
    stored = store.decisions(game.id, rows[after].step - 1) if view == GOD else []
    made = {(row.step + 1, row.decision.seat): row.decision for row in stored}
    lines = []
    for number, row in enumerate(rows[after:], start=after + 1):
        line = {"text": row.text, "private": not row.event.public, **_told(legend, row.event)}
        if _CARD_KEYS & row.event.data.keys():
            known = cards(earlier.event for earlier in rows[:number])
            line["cards"] = {seat: _card(legend, card) for seat, card in known.items()}
        if not game.secret:  # it keeps the reader's place across views, and counts hidden events
            line["at"] = row.seq
        if view == GOD:
            line |= _behind(row, line, made)
        if line["kind"] == "guard" and (move := line["moves"].get(line["seat"])) and move["span"]:
            line["call"] = traces.objected_to(store, move["span"], _saves_before(rows[:number]))
        lines.append(line)
    return lines


def waiting(store: Store, game: GameRow, view: str) -> dict[Seat, str]:
    """Who is being waited for, and to do what, as far as this view may know."""
    sql = "SELECT attributes FROM spans WHERE game_id = ? AND end_ns IS NULL AND name LIKE ?"
    turns = [json.loads(row[0]) for row in store.query(sql, game.id, "invoke_agent %")]
    legend = game.setup.legend
    return {
        # Only the first tool: a second one, such as a self-destruct, would show the role.
        turn["wolfagents.seat"]: legend.text("tools", turn["wolfagents.tools"][0], "label")
        for turn in turns
        if view == GOD or turn["wolfagents.public"]
    }


def _saves_before(rows: list[EventRow]) -> int:
    """How many interventions in the same turn came before the one that ends `rows`."""
    turns = [(r.step, r.event.data["seat"]) for r in rows if r.event.type == "intervention"]
    return turns.count(turns[-1]) - 1


def _told(legend: Legend, event: Event) -> Json:
    """The kind of line that an event makes, and what that kind shows."""
    data = event.data
    match event.type:
        case "phase":
            return {"kind": "phase", "night": data["night"]}
        case "game_ended":
            return {"kind": "ending", "winners": data["winners"]}
        case "dealt" | "your_role":
            return {"kind": "deal"}
        case "belief" | "plan":
            return {"kind": event.type, **data}
        case "thought":
            return {"kind": "thought", **data, "tool": legend.text("tools", data["tool"], "label")}
        case "intervention":
            own = data["mode"] == "custom"  # a user's guardrail, whose name is the cause
            return {
                "kind": "guard",
                **data,
                "cause": data["cause"] if own else legend.text("causes", data["cause"]),
                "outcome": legend.text("outcomes", data["outcome"]),
                "fallback": data["outcome"] == "fallback",
                "wrong_tool": data["cause"] in ("wrong_tool", "unknown_tool"),
            }
    if "speaker" in data and data.get("text"):
        marks = {k: legend.name(data[k]) for k in _MARKS if data.get(k)}
        return {"kind": "speech", "seat": data["speaker"], "words": data["text"], "marks": marks}
    if "votes" in data:
        return {
            "kind": "votes",
            "of": event.type,
            "votes": data["votes"],
            "weights": data.get("weights", {}),
        }
    return {"kind": "out" if data.get("out") else "note"}


def _behind(row: EventRow, line: Json, made: dict[tuple[int, Seat], Decision]) -> Json:
    """For the god view: who heard a line, and the decisions behind it."""
    data = row.event.data
    actor = line.get("seat") or data.get("answers") or data.get("speaker")
    actor = data["seat"] if row.event.type == "silence" else actor
    decisions = {s: made[row.step, s] for s in line.get("votes", [actor]) if (row.step, s) in made}
    behind = {
        "step": row.step,
        "audience": [] if row.event.public else list(row.event.audience),
        "moves": {
            seat: {"span": d.span_id, "source": d.source, "injected": d.injected, "model": d.model}
            for seat, d in decisions.items()
        },
    }
    if decision := decisions.get(actor):
        if line["kind"] == "thought":
            behind["thinking"] = decision.thinking
            fell = any(each.mode == "low_confidence" for each in decision.interventions)
            behind["shaken"] = data.get("shaken", fell)  # older games' events don't say
        if line["kind"] == "guard":
            notes = {"reasoning": decision.reasoning, "confidence": decision.confidence}
            given = notes if decision.source == "model" else {}
            behind["accepted"] = {"tool": decision.move.tool, "args": given | decision.move.args}
    return behind


def _card(legend: Legend, card: Card) -> Json:
    facts = dict(card.facts)
    return {
        "name": facts.pop("name", None),
        "role": card.role and overview.role(legend, card.role),
        "out": card.out and legend.name(card.out),
        "facts": [[legend.name(label), _value(legend, value)] for label, value in facts.items()],
    }


def _value(legend: Legend, value: Any) -> str:
    if isinstance(value, list):
        return legend.listed(value) or "–"
    return legend.name(value) if isinstance(value, str | None) else str(value)
