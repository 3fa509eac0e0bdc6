"""Accepted turns as chat messages with tools, for fine-tuning."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from agents.models.chatcmpl_converter import Converter

from wolfagents.engine import Decision
from wolfagents.lab.rows import Prices, Row, Turns, game_rows, games_of
from wolfagents.store import SpanRow, Store

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Wanted:
    """Each that is given must hold."""

    won: bool = False  # the seat's side won
    winner: str | None = None  # of the game
    role: str | None = None
    agent: str | None = None

    def takes(self, row: Row, winner: str | None) -> bool:
        names = {row["agent"], row["model"], str(row["agent"]).partition(" (")[0]}
        asked = ((self.winner, {winner}), (self.role, {row["role"]}), (self.agent, names))
        return bool(row["won"] or not self.won) and all(
            not wish or wish.strip().lower() in {str(name).lower() for name in have}
            for wish, have in asked
        )


def chats(store: Store, id: str, wanted: Wanted) -> Iterator[tuple[Row, Json]]:
    """A turn's first request holds none of its rejected drafts, so each chat starts from that."""
    prices = Prices()
    for game in games_of(store, id)[1]:
        turns, made = Turns(store), [row.decision for row in store.decisions(game.id)]
        for row, decision in zip(game_rows(store, game, prices), made, strict=True):
            own = decision.source == "model" and not decision.injected
            if own and wanted.takes(row, game.winner):
                spans = turns.spans(decision)
                if request := _first_request(store, spans):
                    yield row, _chat(request, spans, decision)


def _first_request(store: Store, spans: list[SpanRow]) -> Json | None:
    """A call that an injected fault took the place of sent none."""
    calls = (store.span(span.id) for span in spans if span.name.startswith("chat "))
    sent = (call.attributes.get("wolfagents.request") for call in calls if call)
    return next(map(json.loads, filter(None, sent)), None)


def _chat(request: Json, spans: list[SpanRow], decision: Decision) -> Json:
    messages, tools = _as_chat_completions(request)
    # The earlier turns are context. Some were fallbacks, and each of the rest has its own line.
    messages = [each | ({"weight": 0} if each["role"] == "assistant" else {}) for each in messages]
    for number, span in enumerate(spans):
        if (said := span.attributes).get("wolfagents.outcome") == "answered":  # a look-up
            call = _call(
                f"look{number:05}", said["gen_ai.tool.name"], said["gen_ai.tool.call.arguments"]
            )
            result = {"tool_call_id": call["id"], "content": said["gen_ai.tool.call.result"]}
            messages += [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", **result}]
    calls = [
        _call(f"call{number:05}", call.tool, json.dumps(call.args, ensure_ascii=False))
        for number, call in enumerate(decision.calls())
    ]
    return {"messages": [*messages, {"role": "assistant", "tool_calls": calls}], "tools": tools}


def _as_chat_completions(request: Json) -> tuple[list[Json], list[Json]]:
    if "input" in request:  # the Responses API
        system = {"role": "system", "content": request["instructions"]}
        keys = ("name", "description", "parameters")
        functions = [{key: tool[key] for key in keys} for tool in request["tools"]]
        messages: list[Json] = [system, *map(dict, Converter.items_to_messages(request["input"]))]
        return messages, [{"type": "function", "function": each} for each in functions]
    for message in request["messages"]:
        if isinstance(parts := message.get("content"), list):  # it carried a cache mark
            message["content"] = "".join(part["text"] for part in parts)
    return request["messages"], request["tools"]


def _call(id: str, name: str, arguments: str) -> Json:
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}
