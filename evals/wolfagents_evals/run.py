"""Picks the suites, checks that the flags fit them, and runs them."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from wolfagents.errors import ConfigError
from wolfagents.match.seating import set_up
from wolfagents.settings import BUILT_IN, Config, resolve_route
from wolfagents_evals.limits import limits
from wolfagents_evals.report import CaseResult, Report

SUITES = ("leaks", "isolation", "faults", "rules")  # what runs when none is named
_TAKEN_BY = {
    "--cases": ("leaks", "rules", "decisions"),
    "--model": ("leaks", "faults", "decisions"),
    "--games": ("isolation", "faults", "rules"),
    "--times": ("decisions",),
    "--guard-off": SUITES,
}


@dataclass(frozen=True, slots=True)
class Request:
    suite: str | None = None
    cases: Path | None = None
    config: Config = field(default_factory=Config.load)
    graded: bool = False  # the user has named a model, in place of the offline one
    games: int | None = None
    seed: int = 0
    guard_off: bool = False
    times: int | None = None
    baseline: Path | None = None


def run(request: Request) -> Iterator[Report]:
    _check(request)
    suites, baseline = [request.suite] if request.suite else list(SUITES), None
    if request.baseline:
        from wolfagents_evals.baseline import Baseline  # SciPy's statistics are slow to load

        baseline = Baseline(request.baseline, suites)
    for suite in suites:
        began = time.perf_counter()
        with limits(request.config.evals, own_cases=request.cases is not None):
            report = _run_one(suite, request)
        report.seconds, report.cases = round(time.perf_counter() - began, 2), _cases(report)
        if request.guard_off:
            report.about += " Its guard is switched off, so it should fail."
        if baseline:
            baseline.compare(report)
        yield report


def _check(request: Request) -> None:
    suite, known = request.suite, (*SUITES, "decisions")
    if suite is not None and suite not in known:
        raise ConfigError(f"There is no suite {suite[:40]!r}; use one of {', '.join(known)}.")
    given = request.cases, request.graded, request.games, request.times, request.guard_off
    for (flag, suites), value in zip(_TAKEN_BY.items(), given, strict=True):
        if value and suite not in suites and (suite or flag in ("--cases", "--times")):
            raise ConfigError(f"{flag} goes with one of these suites: {', '.join(suites)}.")
    if request.cases and request.games:
        raise ConfigError("--games doesn't go with --cases: every case in the file is run.")
    if request.graded and request.guard_off:
        raise ConfigError("--guard-off tests the suites themselves, so it takes no --model.")
    if request.graded:
        set_up(request.config)  # an unknown model or a missing key is refused before any work


def _run_one(suite: str, request: Request) -> Report:
    # Imported on demand: only the suites that play games need the slow import of the Agents SDK.
    config, seeded = request.config, (request.games, request.seed, request.guard_off)
    if suite == "leaks":
        from wolfagents_evals.leaks import suite as leaks

        judges = request.graded and resolve_route(config).model not in (None, *BUILT_IN)
        return leaks.run(request.cases, config, config if judges else None, request.guard_off)
    if suite == "decisions":
        from wolfagents_evals.decisions import suite as decisions

        return decisions.run(request.cases, config, request.times)
    if suite == "isolation":
        from wolfagents_evals.isolation import suite as isolation

        return isolation.run(*seeded)
    if suite == "faults":
        from wolfagents_evals.faults import grade
        from wolfagents_evals.faults import suite as faults

        return grade.run(config, *seeded[:2]) if request.graded else faults.run(*seeded)
    from wolfagents_evals.rules import suite as rules

    return rules.run(request.cases, *seeded)


def _cases(report: Report) -> list[CaseResult]:
    """Each under an id of its own. Where a suite lists none, its checks are its cases."""
    checks = [CaseResult.once(c.name, None if c.ok else str(c.measured)) for c in report.checks]
    seen: Counter[str] = Counter()
    cases = []
    for case in report.cases or checks:
        seen[case.id] += 1
        cases.append(replace(case, id=f"{case.id} #{seen[case.id]}") if seen[case.id] > 1 else case)
    return cases
