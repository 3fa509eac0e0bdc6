"""Games that ship with the package, so that a newcomer with no key can see an LLM play."""

import gzip
import json
from collections import defaultdict
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from wolfagents.engine import Decision, Event
from wolfagents.store import DecisionRow, EventRow, Setup, SpanRow, Store
from wolfagents_ui.dashboard import HERE, Json

FOLDER = HERE.parent / "recordings"  # of gzipped JSON Lines exports


def recordings() -> dict[str, Json]:
    """By the id of the game."""
    return _found(FOLDER)


def add_to(store: Store, game_id: str) -> None:
    """Put one in the record, unless it is there. From then on it is a game like any other."""
    parts: defaultdict[str, list[Json]] = defaultdict(list)
    with gzip.open(recordings()[game_id]["file"], "rt", encoding="utf-8") as file:
        for line in map(json.loads, file):
            parts["event" if "audience" in line else line.pop("type")].append(line)
    (game,), decision = parts["export"], TypeAdapter(Decision).validate_python
    with store.transaction():
        if store.query("SELECT 1 FROM games WHERE id = ?", game_id):
            return
        store.add_game(game_id, Setup.model_validate(game["setup"]))
        store.add_events(game_id, (_event(*each) for each in enumerate(parts["event"])))
        store.add_decisions(
            game_id, (DecisionRow(d["step"], decision(d)) for d in parts["decision"])
        )
        store.put_spans(SpanRow(**span) for span in parts["span"])
        kept = ("created", "winner", "rounds", "trace_id", "root_span_id")
        store.update_game(game_id, **{name: game[name] for name in kept})


@cache
def _found(folder: Path) -> dict[str, Json]:
    found = {}
    for path in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            game = json.loads(file.readline())
        found[game["game_id"]] = {"file": path, "lang": game["setup"]["config"]["lang"]}
    return found


def _event(seq: int, line: Json) -> EventRow:
    audience = line["audience"] if line["audience"] == "all" else tuple(line["audience"])
    return EventRow(seq, line["step"], Event(line["type"], audience, line["data"]), line["text"])
