"""What a visit shows, and what to change. The words are in `findings.<lang>.toml`."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any, Literal

from wolfagents.doctor.visit import Visit
from wolfagents.engine import REJECTIONS
from wolfagents.engine.decisions import DECISION_TEXTS
from wolfagents.engine.texts import Lang, load_texts

Status = Literal["ok", "note", "warn", "fail"]
_Found = tuple[Status, str, dict[str, Any]]  # the text's key is "<topic>.<case>"

_TOKENS_PER_SEAT = 1300  # a rule of thumb for the longest prompt of a game, with its reply
_HEADROOM = 2  # later prompts are longer, and simultaneous turns share the server


@dataclass(frozen=True, slots=True)
class Finding:
    status: Status
    topic: str
    text: str


@dataclass(frozen=True, slots=True)
class Diagnosis:
    model: str
    findings: list[Finding]
    can_play: bool
    verdict: str


def diagnose(visit: Visit, seats: int, lang: Lang) -> Diagnosis:
    texts = load_texts(lang, DECISION_TEXTS, Path(__file__))
    found = [*_connection(visit), *_moves(visit), *_wire(visit), *_limits(visit, seats)]
    findings = [
        Finding(status, texts(f"doctor.{key.split('.')[0]}.topic"), texts(f"doctor.{key}", **data))
        for status, key, data in found
    ]
    can_play = all(finding.status != "fail" for finding in findings)
    verdict = texts(f"doctor.verdict.{'fine' if can_play else 'unfit'}")
    return Diagnosis(visit.to.label, findings, can_play, verdict)


def _connection(visit: Visit) -> Iterator[_Found]:
    if not visit.to.base_url:
        yield "note", "endpoint.built_in", {}
        return
    yield "ok", "endpoint.answers", {"url": visit.to.base_url}
    key = "pasted" if visit.to.holds_key else "accepted" if visit.to.key() else "unneeded"
    yield "ok", f"key.{key}", {"name": visit.to.key_variable}
    failed = (call for call in visit.calls if "wolfagents.adapted" not in call)
    if causes := Counter(call["error.type"] for call in failed if "error.type" in call):
        yield "warn", "endpoint.failures", {"causes": causes, "total": len(visit.calls)}


def _moves(visit: Visit) -> Iterator[_Found]:
    replies = _tools_called(visit)
    calling = {"count": sum(map(bool, replies)), "total": len(replies)}
    if not calling["count"]:
        yield "fail", "tools.never", calling
    elif calling["count"] < len(replies):
        yield "warn", "tools.sometimes", calling
    else:
        yield "ok", "tools.always", calling

    made = [decision for _, decision in visit.turns]
    own = [decision for decision in made if decision.source == "model"]
    first = sum(all(save.mode not in REJECTIONS for save in d.interventions) for d in own)
    causes = Counter(s.cause for d in made for s in d.interventions if s.mode in REJECTIONS)
    moves = {"own": len(own), "first": first, "total": len(made), "causes": causes}
    if 2 * len(own) < len(made):
        yield "fail", "moves.few", moves
    elif first < len(made):
        yield "warn", "moves.some", moves
    else:
        yield "ok", "moves.all", moves

    beliefs = [tools for tools in replies if "update_belief" in tools]
    if any(len(set(tools)) > 1 for tools in beliefs):
        yield "ok", "beliefs.together", {}
    else:
        yield "note", "beliefs.apart" if beliefs else "beliefs.never", {}


def _wire(visit: Visit) -> Iterator[_Found]:
    if not visit.to.base_url:
        return
    calls = visit.calls
    if changes := [call["wolfagents.adapted"] for call in calls if "wolfagents.adapted" in call]:
        yield "note", "parameters.adapted", {"changes": changes}
    else:
        yield "ok", "parameters.accepted", {}
    if repairs := sorted({name for call in calls for name in call.get("wolfagents.repairs", ())}):
        yield "note", "repairs.made", {"repairs": repairs}
    else:
        yield "ok", "repairs.none", {}
    read, written, cached = (
        [call[name] for call in calls if name in call]
        for name in (
            f"gen_ai.usage.{kind}_tokens" for kind in ("input", "output", "cache_read.input")
        )
    )
    if read:
        yield "ok", "usage.counted", {"read": sum(read), "written": sum(written)}
    else:
        yield "note", "usage.unknown", {}
    if any(cached):
        yield "ok", "cache.hits", {"cached": sum(cached)}
    else:
        yield "note", "cache.misses" if cached else "cache.unknown", {}


def _limits(visit: Visit, seats: int) -> Iterator[_Found]:
    if not visit.to.base_url:
        return
    seconds = [call["seconds"] for call in visit.calls if "wolfagents.adapted" not in call]
    times = {"median": median(seconds), "slowest": max(seconds), "timeout": visit.timeout}
    if _HEADROOM * max(seconds) > visit.timeout:
        yield "warn", "latency.tight", times | {"better": math.ceil(2 * _HEADROOM * max(seconds))}
    else:
        yield "ok", "latency.fine", times
    needed = 2 ** math.ceil(math.log2(_TOKENS_PER_SEAT * seats))
    context = {"length": visit.context_length, "needed": needed, "seats": seats}
    if visit.context_length and visit.context_length < needed:
        yield "warn", "context.short", context
    elif any(call.get("wolfagents.prompt_cut") for call in visit.calls):
        yield "warn", "context.cut", context
    elif visit.context_length:
        yield "ok", "context.enough", context
    elif visit.to.provider_name == "ollama":
        yield "warn", "context.unknown", context


def _tools_called(visit: Visit) -> list[list[str]]:
    """The names in each reply that could be read."""
    outputs = (call.get("gen_ai.output.messages") for call in visit.calls)
    return [
        [part["name"] for part in json.loads(output)[0]["parts"] if part["type"] == "tool_call"]
        for output in outputs
        if output
    ]
