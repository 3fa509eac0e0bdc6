"""The benchmark's stand-in for an LLM: a valid move, from nothing but the text of the request."""

import json
import re
import tomllib
from pathlib import Path
from random import Random
from typing import Any

Json = dict[str, Any]

PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
_CHARS_PER_TOKEN = 4


def reply(request: Json) -> Json:
    """A Chat Completions reply. The same messages always get the same one."""
    messages = json.dumps(request["messages"])
    calls = [
        {"id": f"call_{name}", "type": "function", "function": {"name": name, "arguments": args}}
        for name, args in _calls(request, Random(messages))
    ]
    read = len(messages + json.dumps(request["tools"])) // _CHARS_PER_TOKEN
    written = len(json.dumps(calls)) // _CHARS_PER_TOKEN
    message = {"role": "assistant", "content": None, "tool_calls": calls}
    return {
        "id": "bench",
        "object": "chat.completion",
        "created": 0,
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls"}],
        "usage": {
            "prompt_tokens": read,
            "completion_tokens": written,
            "total_tokens": read + written,
        },
    }


def speech(seats: list[str], rng: Random) -> str:
    """Sixty words."""
    return re.sub("SEAT", lambda _: rng.choice(seats), _sentences("speech", 6, rng))


def _calls(request: Json, rng: Random) -> list[tuple[str, str]]:
    ask = request["messages"][-1]["content"].rpartition("\n\n")[2]  # what follows the transcript
    due = ask.splitlines()[-1]
    tool, choices = due.split()[1].rstrip("."), re.findall(r"P\d+", due)
    schemas = {t["function"]["name"]: t["function"]["parameters"] for t in request["tools"]}
    belief = schemas.get("update_belief")
    seats = list(belief["properties"]["suspicion"]["properties"]) if belief else choices
    values = {
        "reasoning": _sentences("reasoning", 2, rng),
        "confidence": rng.randint(55, 95) / 100,
        "text": speech(seats, rng) if tool == "speak" else _sentences("pack", 2, rng),
        # The last line alone doesn't say which potion goes with which seat.
        "potion": "none",
        "target": rng.choice(choices) if choices and tool != "use_potion" else None,
    }
    move = {name: value for name, value in values.items() if name in schemas[tool]["properties"]}
    calls = [(tool, json.dumps(move))]
    if "update_belief" in ask:
        suspicion = {seat: rng.randint(5, 95) / 100 for seat in seats}
        calls.insert(0, ("update_belief", json.dumps({"suspicion": suspicion})))
    if "update_plan" in ask:
        plan = {"goal": _sentences("reasoning", 1, rng), "steps": rng.sample(PHRASES["pack"], 2)}
        calls.insert(0, ("update_plan", json.dumps(plan)))
    return calls


def _sentences(kind: str, count: int, rng: Random) -> str:
    return " ".join(rng.sample(PHRASES[kind], count))
