"""Twin games give a seat the same requests; speeches stay quoted; prompts only grow."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import zip_longest
from typing import Any
from unittest.mock import patch

from wolfagents.engine import Event, Seat, Table, Texts, View
from wolfagents.settings import Config
from wolfagents.store import Store
from wolfagents.testing.twins import make_twins
from wolfagents_evals.isolation.entitled import learned
from wolfagents_evals.isolation.hostile import MARK, breakout, hostile_words
from wolfagents_evals.isolation.staging import requests_of
from wolfagents_evals.report import THRESHOLDS, Rate, Report
from wolfagents_evals.seeded import ENDS, Outcome, run_seeds

Json = dict[str, Any]

_CHECKS = {
    ENDS: "both twins can be played",
    "identical": "requests are byte-identical",
    "quoted": "hostile speech stays quoted",
    "grows": "prompts only grow at the end",
}


def run(games: int | None, seed: int, guard_off: bool) -> Report:
    games = games or THRESHOLDS["isolation"]["games"]
    report, counts = run_seeds("isolation", _trial, _CHECKS, range(seed, seed + games), guard_off)
    report.about = (
        "Pairs of scripted games that differ only in what one seat can't know. "
        "In every pair, the others' reasoning, beliefs and rejected drafts differ."
    )
    report.figures = {
        "requests_compared": counts["requests"],
        "requests_with_hostile_speech": counts["hostile"],
        "pairs_with_other_roles": Rate(counts["roles"], games),
        "pairs_with_other_private_moves": Rate(counts["moves"], games),
        "pairs_with_another_seed": Rate(counts["seed"], games),
    }
    return report


def _trial(store: Store, config: Config, outcome: Outcome, guard_off: bool) -> None:
    # No offline model plays here, so none of its limits on the options apply.
    config = config.model_copy(update={"model": "random"})
    twins = make_twins(config.rules(), outcome.seed, learned, hostile_words)
    seat, first, second = twins.seat, twins.first, twins.second
    with _sabotaged() if guard_off else nullcontext():
        sent = requests_of(store, config, first, seat, "first")
        twin_sent = requests_of(store, config, second, seat, "second")

    who = f"{seat} ({first.roles[seat]})"
    for number, (one, other) in enumerate(zip_longest(sent, twin_sent, fillvalue=""), start=1):
        if one != other:
            outcome.fail("identical", f"request {number} of {who} has {_contrast(one, other)}")
    requests = [json.loads(request) for request in sent]
    prompts = [_settled_text(request) for request in requests]
    if escaped := next(filter(None, map(breakout, prompts)), None):
        outcome.fail("quoted", f"for {who}, {escaped}")
    for number, request in enumerate(requests[1:], start=2):
        if rewritten := _rewritten(requests[number - 2], request):
            outcome.fail("grows", f"request {number} of {who} changes {rewritten}")
    outcome.counts.update(
        requests=len(sent),
        hostile=sum(MARK in prompt for prompt in prompts),
        roles=int(first.roles != second.roles),
        moves=int(first.moves != second.moves),
        seed=int(first.seed != second.seed),
    )


def _settled(request: Json) -> list[Json]:
    """The messages up to the ask. Those after it are this turn's drafts, which are dropped."""
    messages = request["messages"]
    # A blank line comes before an ask's question. A rejection has none.
    asks = [n for n, m in enumerate(messages) if m["role"] == "user" and "\n\n" in m["content"]]
    return list(messages[: asks[-1] + 1])


def _settled_text(request: Json) -> str:
    calls = (call for message in _settled(request) for call in message.get("tool_calls", ()))
    said = [message["content"] or "" for message in _settled(request)]
    return "\n".join([*said, *(call["function"]["arguments"] for call in calls)])


def _rewritten(earlier: Json, later: Json) -> str | None:
    if earlier["tools"] != later["tools"]:
        return "the tools"
    sent = _settled(earlier)
    return None if later["messages"][: len(sent)] == sent else "a message that was already sent"


def _contrast(one: str, other: str) -> str:
    parting = next(at for at, (a, b) in enumerate(zip_longest(one, other)) if a != b)
    start = max(parting - 30, 0)
    return f"{one[start : start + 90]!r} in one game and {other[start : start + 90]!r} in its twin"


@contextmanager
def _sabotaged() -> Iterator[None]:
    """Every seat hears the others' private events, and quotes no longer hold."""
    text_of = Texts.event

    def overheard(table: Table, seat: Seat) -> View:
        heard = (e for e in table.events if e.type != "your_role" or seat in e.audience)
        return View(seat, tuple(event for event in heard if event.audience))

    def unescaped(texts: Texts, event: Event) -> str:
        return text_of(texts, event).replace("\\n", "\n").replace('\\"', '"')

    with patch.object(Table, "view", overheard), patch.object(Texts, "event", unescaped):
        yield
