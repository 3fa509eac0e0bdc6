"""Picks the suites, checks that the flags fit them, and runs them."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wolfagents.errors import ConfigError
from wolfagents.match.seating import set_up
from wolfagents.settings import BUILT_IN, Config
from wolfagents_evals.report import Report

SUITES = ("leaks", "isolation", "faults", "rules")
_TAKEN_BY = {
    "--cases": ("leaks", "rules"),
    "--model": ("leaks", "faults"),
    "--games": ("isolation", "faults", "rules"),
}


@dataclass(frozen=True, slots=True)
class Request:
    suite: str | None = None  # None: all of them
    cases: Path | None = None
    model: Config | None = None  # the user's model, in place of the offline one
    games: int | None = None
    seed: int = 0
    guard_off: bool = False


def run(request: Request) -> Iterator[Report]:
    _check(request)
    for suite in [request.suite] if request.suite else SUITES:
        began = time.perf_counter()
        report = _run_one(suite, request)
        report.seconds = round(time.perf_counter() - began, 2)
        if request.guard_off:
            report.about += " Its guard is switched off, so it should fail."
        yield report


def _check(request: Request) -> None:
    suite = request.suite
    if suite is not None and suite not in SUITES:
        raise ConfigError(f"There is no suite {suite[:40]!r}; use one of {', '.join(SUITES)}.")
    given = {"--cases": request.cases, "--model": request.model, "--games": request.games}
    for flag, suites in _TAKEN_BY.items():
        if given[flag] and suite not in suites and (suite or flag == "--cases"):
            raise ConfigError(f"{flag} goes with one of these suites: {', '.join(suites)}.")
    if request.cases and request.games:
        raise ConfigError("--games doesn't go with --cases: every case in the file is run.")
    if request.model and request.guard_off:
        raise ConfigError("--guard-off tests the suites themselves, so it takes no --model.")
    if request.model:
        set_up(request.model)  # an unknown model or a missing key is refused before any work


def _run_one(suite: str, request: Request) -> Report:
    # Imported on demand: only the suites that play games need the slow import of the Agents SDK.
    model, seeded = request.model, (request.games, request.seed, request.guard_off)
    if suite == "leaks":
        from wolfagents_evals.leaks import suite as leaks

        judge = model if model and model.model not in BUILT_IN else None
        return leaks.run(request.cases, judge, request.guard_off)
    if suite == "isolation":
        from wolfagents_evals.isolation import suite as isolation

        return isolation.run(*seeded)
    if suite == "faults":
        from wolfagents_evals.faults import grade
        from wolfagents_evals.faults import suite as faults

        return grade.run(model, request.games, request.seed) if model else faults.run(*seeded)
    from wolfagents_evals.rules import suite as rules

    return rules.run(request.cases, *seeded)
