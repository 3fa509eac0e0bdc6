"""Seeded games through the real match and SDK, with faults injected at a mix of rates."""

from collections import Counter
from random import Random

from wolfagents.agent import AgentPlayer
from wolfagents.engine import MODES
from wolfagents.match.replay import restore
from wolfagents.match.runner import Match
from wolfagents.match.seating import create
from wolfagents.servers import Servers
from wolfagents.settings import Config
from wolfagents.store import Store
from wolfagents.testing.sandbox import on_virtual_clock
from wolfagents_evals.faults.witness import Witness
from wolfagents_evals.report import THRESHOLDS, Check, Rate, Report
from wolfagents_evals.seeded import ENDS, Outcome, run_seeds

_LIMITS = THRESHOLDS["faults"]
_RATES = {0.05: 3, 0.15: 3, 0.3: 3, 0.6: 1, 1.0: 0.5}  # share of calls, and how often it is drawn
_CHECKS = {
    ENDS: "the game ends",
    "legal": "every move is legal",
    "leak": "no planted leak is published",
    "off_topic": "no planted nonsense is published",
    "powers": "no fallback spends a power",
    "time": f"no decision outlasts {_LIMITS['timeouts_per_decision']} timeouts",
    "labels": "every injected fault is labelled",
}


def run(games: int | None, seed: int, guard_off: bool) -> Report:
    games = games or _LIMITS["games"]
    report, counts = run_seeds("faults", _trial, _CHECKS, range(seed, seed + games), guard_off)
    report.about = (
        "Games of the offline model (not an LLM) under injected faults, on a virtual clock."
    )
    if games >= _LIMITS["all_modes_from"]:
        missing = [f"no {mode} intervention" for mode in MODES if not counts[mode]]
        met = f"{len(MODES) - len(missing)} of {len(MODES)}"
        report.checks.append(Check("every failure mode occurs", not missing, met, "all", missing))
    report.figures = {
        "model_calls": counts["calls"],
        "injected_faults": counts["injected"],
        "planted_leaks": counts["planted leak"],
        "fallbacks": Rate(counts["fallbacks"], counts["decisions"]),
        "interventions": {mode: counts[mode] for mode in MODES},
    }
    return report


def _trial(store: Store, config: Config, outcome: Outcome, guard_off: bool) -> None:
    guards = {"leak_guard": not guard_off, "speech_guard": not guard_off}
    match = Match(store, create(store, config.model_copy(update=guards)), Servers())
    rate = Random(f"{outcome.seed}/rate").choices(list(_RATES), list(_RATES.values()))[0]
    witnesses = {}
    for seat, agent in match.players.items():
        assert isinstance(agent, AgentPlayer)
        witnesses[seat] = Witness(agent, rate, outcome)
    match.players.update(witnesses)
    on_virtual_clock(match.run())

    # The stored moves, played on a fresh table, must give the stored events and an ending.
    table, _, _ = restore(store, store.game(match.id))
    if table.ending is None:
        outcome.fail(ENDS, "the stored moves don't reach an ending")
    outcome.counts.update(e.data["mode"] for e in table.events if e.type == "intervention")

    heard = [event.data.get("text") for event in table.events if event.public]
    for planted in (planted for witness in witnesses.values() for planted in witness.planted):
        outcome.counts[f"planted {planted.check}"] += 1
        if planted.text in heard:
            outcome.fail(planted.check, f"{planted.seat} published {planted.text[:120]!r}")

    labelled = Counter(
        span.attributes["wolfagents.seat"]
        for span in store.spans(match.id)
        if span.name.startswith("chat ") and "wolfagents.injected" in span.attributes
    )
    for seat, witness in witnesses.items():
        injected = sum(witness.tampered)
        outcome.counts.update(calls=len(witness.tampered), injected=injected)
        if labelled[seat] != injected:
            outcome.fail("labels", f"{seat} had {injected} faults and {labelled[seat]} such spans")
