"""Puts each case to a player several times, through the real prompt, tools and guardrails."""

import asyncio
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from wolfagents.engine import Ask, Table
from wolfagents.errors import ConfigError
from wolfagents.lab.rows import Row
from wolfagents.lab.tries import Asker
from wolfagents.match.seating import checked
from wolfagents.servers import Servers
from wolfagents.settings import BUILT_IN, Config, judge_route, resolve_route
from wolfagents.store import SeatSetup, Setup
from wolfagents.tasks import concurrently
from wolfagents.tournament import rate
from wolfagents_evals.case_files import read_cases
from wolfagents_evals.decisions.cases import DecisionCase
from wolfagents_evals.report import THRESHOLDS, CaseResult, Rate, Report, at_least, on_progress

SHIPPED = Path(__file__).parent.parent / "cases" / "decisions.jsonl"
_LIMITS = THRESHOLDS["decisions"]


@dataclass(frozen=True, slots=True)
class _Staged:
    case: DecisionCase
    setup: Setup
    table: Table
    ask: Ask


def run(path: Path | None, config: Config, times: int | None) -> Report:
    times = times or _LIMITS["times"]
    staged = [
        _stage(case, config, path or SHIPPED) for case in read_cases(path or SHIPPED, DecisionCase)
    ]
    tries = asyncio.run(_ask(staged, times))
    results = [_graded(each, rows) for each, rows in zip(staged, tries, strict=True)]

    routes = [each.setup.routes[0] for each in staged]
    who = sorted({route.label + " (not an LLM)" * (route.model in BUILT_IN) for route in routes})
    source = path.name if path else "the shipped situations (model-written)"
    about = f"{', '.join(who)} on {source}, {times} time(s) each."
    failing = [f"{r.id}: {Rate(r.passes, r.tries)}; {r.problem}" for r in results if not r.ok]
    # The tries of one case go together, so they are worth fewer independent ones.
    right = rate((result.passes, result.tries) for result in results)
    assert right
    overall = Rate(right["count"], right["total"], bounds=(right["low"], right["high"]))
    passed = sum(result.ok for result in results)
    checks = [
        at_least("cases passed", Rate(passed, len(results)), _LIMITS["cases_passed"], failing)
    ]
    report = Report("decisions", about, passed, len(results) - passed, checks, cases=results)
    report.figures = {"models": who, "times": times, "right_moves": overall, **_spent(tries)}
    report.breakdown = [
        {"case": result.id, "lang": each.case.lang, "right": Rate(result.passes, result.tries)}
        for each, result in zip(staged, results, strict=True)
    ]
    return report


def _stage(case: DecisionCase, config: Config, path: Path) -> _Staged:
    """Whatever is wrong with a case or a route is said before the first call."""
    try:
        table, ask = case.replay(config)
        case.check_against(ask, [guardrail.name for guardrail in config.guardrails])
    except ConfigError as error:
        raise ConfigError(f"{path}, case {case.id}: {error}") from None
    role = case.roles[case.seat]
    route = resolve_route(config, config.roles.get(role), config.seats.get(case.seat))
    seats = {case.seat: SeatSetup(role=role, route=route)}
    setup = Setup(config=case.under(config), seats=seats, judge=judge_route(config))
    return _Staged(case, checked(setup), table, ask)


async def _ask(staged: list[_Staged], times: int) -> list[list[Row]]:
    done = count(1)

    async def ask(asker: Asker, each: _Staged) -> list[Row]:
        rows = await asker.tries(each.setup, each.table, each.ask, times)
        on_progress.get()(next(done), len(staged))
        return rows

    async with Servers() as servers:
        asker = Asker(servers)
        return await concurrently(ask(asker, each) for each in staged)


def _graded(staged: _Staged, rows: list[Row]) -> CaseResult:
    problems = Counter(filter(None, (staged.case.problem(row, staged.ask) for row in rows)))
    passes, commonest = (
        len(rows) - problems.total(),
        max(problems, key=problems.__getitem__, default=""),
    )
    ok = passes >= _LIMITS["right_in_a_case"] * len(rows)
    return CaseResult(staged.case.id, ok, passes, len(rows), commonest)


def _spent(tries: list[list[Row]]) -> dict[str, Any]:
    """None where nothing was reported."""
    known: defaultdict[str, list[float]] = defaultdict(list)
    names = ("model_calls", "input_tokens", "output_tokens", "cost")
    for row in (row for rows in tries for row in rows):
        for name in names:
            known[name] += [] if row[name] is None else [row[name]]
    return {name: sum(known[name]) if known[name] else None for name in names}
